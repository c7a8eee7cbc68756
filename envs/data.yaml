# Data sets and samples. The scikit packages hold the demo's photographs.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - numpy>=2
  - pandas>=3
  - pandera>=0.30
  - pyarrow>=20
  - pydantic>=2.9
  - pillow>=11
  - tqdm>=4.66
  - beautifulsoup4>=4.13
  - pyyaml>=6
  - defusedxml>=0.7
  - openpyxl>=3.1
  - pooch>=1.8
  - requests>=2.32
  - tenacity>=9
  - scikit-image>=0.25
  - scikit-learn>=1.6
  - pip
  - pip:
      - inflect>=7.4
      - typeguard>=4
      - pyspellchecker>=0.8
      - remotezip>=0.12
      - textblob>=0.19
