# Data sets and samples. The last two packages hold the demo's photographs.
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
  - scikit-image>=0.25
  - scikit-learn>=1.6
