# Hosted models. The SDKs come from PyPI, as conda-forge's are a major version behind.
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
  - filelock>=3.16
  - jinja2>=3.1
  - pyyaml>=6
  - pip
  - pip:
      - anthropic[bedrock,vertex]>=2.25,<3
      - genai-prices>=0.4
      - google-genai>=3.12,<4
      - openai>=3.76,<4
      - tenacity>=9
      - inflect>=7.4
      - typeguard>=4
      - textblob>=0.19
      - math-verify>=0.9
