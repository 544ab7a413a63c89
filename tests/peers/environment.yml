# Independent implementations that check the links' bytes. Nothing else needs them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - pip:
      - pymavlink==2.4.50
      - cflib==0.1.34
