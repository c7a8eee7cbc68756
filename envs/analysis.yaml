# Clusters, figures and the report.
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
  - scipy>=1.15
  - statsmodels>=0.14
  - tabulate>=0.9
  - jinja2>=3.1
  - anyascii>=0.3
  - matplotlib-base>=3.11
  - fonttools>=4.22
  - pylatexenc>=2.10
  - rouge-score>=0.1.2
  - sacrebleu>=2.4
  - scikit-learn>=1.6
  - umap-learn>=0.5.7
