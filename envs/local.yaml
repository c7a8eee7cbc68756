# Local models. PyTorch is the CUDA build where conda finds a driver.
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
  - psutil>=6
  - pyyaml>=6
  - pytorch>=2.9
  - torchvision>=0.24
  - pip
  - pip:
      - transformers>=5.27,<6
      - num2words>=0.5
      - peft>=0.22
      - inflect>=7.4
      - typeguard>=4
      - textblob>=0.19
      # For a judging job with one local and one hosted judge.
      - anthropic[bedrock,vertex]>=2.25,<3
      - genai-prices>=0.4
      - google-genai>=3.12,<4
      - openai>=3.76,<4
      - tenacity>=9
      - math-verify>=0.9
