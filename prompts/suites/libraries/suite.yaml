name: libraries
description: 84 model-written tasks on 11 pinned libraries, in the three classes of the 2026 LCP study.
libraries:
  cyhole:
    class: niche
    requirements: [cyhole==0.4.0]
    python: "3.12"
  hamana:
    class: niche
    requirements: [hamana==1.0.1]
    python: "3.12"
  pocket-coffea:
    class: niche
    requirements: [pocket-coffea==0.9.13]
    modules: [pocket_coffea]
  pixeltable:
    class: niche
    requirements: [pixeltable==0.7.21]
    modules: [pixeltable]
  griffe:
    class: niche
    requirements: [griffe==2.4.1]
    modules: [griffe]
  narwhals:
    class: niche
    requirements: [narwhals==2.31.0, pandas==3.1.2, polars==2.2.0, pyarrow==27.0.0]
    modules: [narwhals]
  cyclopts:
    class: niche
    requirements: [cyclopts==5.8.1]
    modules: [cyclopts]
  fastmcp:
    class: churned
    requirements: [fastmcp==4.2.10]
    modules: [fastmcp]
  polars:
    class: churned
    requirements: [polars==2.2.0]
    modules: [polars]
  requests:
    class: control
    requirements: [requests==2.34.2]
    modules: [requests]
  flask:
    class: control
    requirements: [flask==3.1.3]
    modules: [flask]
