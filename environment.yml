# From this folder: conda env create -f environment.yml && conda activate ndttt && ndttt lab notebooks
name: ndttt
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.11
  - charset-normalizer>=3.4
  - cloudpickle>=3.1
  - comm>=0.2
  - filelock>=3.25
  - ipython>=8.30
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.6,<5
  - latex2mathml>=3.77
  - loky>=3.5.6
  - matplotlib-base>=3.10
  - nbconvert-core>=7.16
  - numpy>=2.2
  - openpyxl>=3.1
  - pandas>=2.2
  - psutil>=7
  - pyyaml>=6
  - sympy>=1.14
  - tornado>=6.4
  - tqdm>=4.67
  - vl-convert-python>=1.7
  - xlsxwriter>=3.2
  - pip
  - pip:
      - --editable .
