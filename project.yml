title: "spacy-oonp"
description: >
  `spacy project run train` trains a pipeline that reads case records out of raw text, offline. The other workflows
  regenerate the figures in docs/results.md. Corpora that are not ours come from the folder that OONP_DATA names, or
  else from assets/downloads, which the command `download` fills.

vars:
  corpus: "assets/theft-en"
  # Short texts in the same schema, half of them with no theft. The demo learns from these too, and the suites do not.
  short: "assets/theft-short"
  lang: "en"
  seed: 0
  # Pretrained knowledge, such as "--encoder distilbert/distilroberta-base --freeze-encoder". Empty, it trains offline.
  pretrained: ""

directories: ["training", "metrics"]

assets:
  - dest: "${vars.corpus}/train.jsonl"
  - dest: "${vars.corpus}/dev.jsonl"
  - dest: "${vars.corpus}/test.jsonl"
  - dest: "${vars.corpus}/schema.yml"
  - dest: "${vars.short}/train.jsonl"
  - dest: "${vars.short}/test.jsonl"

workflows:
  train: [check, fit, evaluate]
  table2: [prepare-babi, fit-table2]
  questions: [prepare-babi, fit-questions]
  correcting: [check, fit, correct]
  speed: [check, fit, time]
  layouts: [check, fit, lay-out]
  scale: [check, fit, parse-many]
  propara: [download-propara, fit-propara]
  litbank: [download-litbank, fit-litbank]

commands:
  - name: check
    help: "Count the data and find faults in it"
    script:
      - "python -m spacy oonp check ${vars.corpus} --schema ${vars.corpus}/schema.yml --lang ${vars.lang}"
    deps: ["${vars.corpus}"]

  - name: fit
    help: "Train the span finder, the event tagger and the reader"
    script:
      - "python -m spacy oonp train ${vars.corpus}/train.jsonl ${vars.short}/train.jsonl --dev ${vars.corpus}/dev.jsonl --schema ${vars.corpus}/schema.yml --lang ${vars.lang} --seed ${vars.seed} ${vars.pretrained} --output training"
    deps: ["${vars.corpus}/train.jsonl", "${vars.corpus}/dev.jsonl", "${vars.corpus}/schema.yml", "${vars.short}/train.jsonl", "spacy_oonp/configs", "spacy_oonp/training/recipe/config.cfg.jinja", "spacy_oonp/neural/network.py"]
    outputs: ["training/model-best"]

  - name: evaluate
    help: "Score the pipeline on the test splits, from raw text"
    script:
      - "python -m spacy oonp evaluate training/model-best ${vars.short}/test.jsonl --output metrics/short.json"
      - "python -m spacy oonp evaluate training/model-best ${vars.corpus}/test.jsonl --output metrics/test.json --report metrics/errors.html"
    deps: ["training/model-best", "${vars.corpus}/test.jsonl", "${vars.short}/test.jsonl"]
    outputs: ["metrics/test.json", "metrics/short.json", "metrics/errors.html"]

  - name: demo
    help: "Write a page for an example text, and print its records"
    script:
      - "python -m spacy oonp parse training/model-best assets/examples/report.txt --output training/demo.jsonl --overwrite"
      - "python -m spacy oonp view training/demo.jsonl --output training/demo.html"
      - "python -m spacy oonp parse training/model-best assets/examples/report.txt"
    deps: ["training/model-best"]
    no_skip: true

  - name: download
    help: "Fetch bAbI, drug-zh, MUC-4, ProPara and LitBank"
    script: ["python -m project.download"]

  - name: accuracy
    help: "Three corpora, with mentions and events given and from raw text"
    script: ["python -m project.benchmarks.run accuracy"]

  - name: joining
    help: "How well the untrained reader joins the gold mentions of theft-en and Re-DocRED"
    script: ["python -m project.benchmarks.joining"]
    no_skip: true

  - name: pretrained
    help: "With a frozen encoder, with word vectors, and on top of en_core_web_sm"
    script: ["python -m project.benchmarks.run pretrained"]

  - name: encoders
    help: "On SciERC: a frozen encoder, a deeper one and a tuned one"
    script: ["python -m project.benchmarks.run encoders"]

  - name: encoder-speed
    help: "The pipeline that `pretrained` left, beside its encoder alone"
    script: ["python -m project.benchmarks.encoder_speed training/benchmarks/pretrained/encoder/0/model-best"]
    no_skip: true

  - name: distill
    help: "A student of the pipeline that `pretrained` left from 40 records, and memory with 100,000 texts"
    script:
      - "python -m project.benchmarks.distilling student training/benchmarks/pretrained/encoder-40-records/0/model-best"
      - "python -m project.benchmarks.distilling memory training/model-best"
    no_skip: true

  - name: short
    help: "The short texts, read by the pipelines that `accuracy` and `pretrained` left, which never saw such texts"
    script:
      - "python -m spacy oonp evaluate training/benchmarks/accuracy/theft-en-raw/0/model-best ${vars.short}/test.jsonl"
      - "python -m spacy oonp evaluate training/benchmarks/pretrained/encoder/0/model-best ${vars.short}/test.jsonl"
      - "python -m spacy oonp evaluate training/benchmarks/pretrained/encoder-12-layers/1/model-best ${vars.short}/test.jsonl"
    no_skip: true

  - name: dense
    help: "Lab protocols, with about 130 spans a document"
    script:
      - "python -m project.wetlab corpus/wetlab"
      - "python -m project.benchmarks.run dense"

  - name: lay-out
    help: "Score the pipeline on the test texts, wrapped and typeset in other ways"
    script: ["python -m project.benchmarks.layouts training/model-best"]
    no_skip: true

  - name: muc4
    help: "Learn MUC-4 from its texts and templates, with an encoder and with vectors"
    script: ["python -m project.download --only muc4", "python -m project.benchmarks.run muc4"]

  - name: download-propara
    help: "Fetch and convert ProPara"
    script: ["python -m project.download --only propara"]

  - name: fit-propara
    help: "Learn what exists, and where, after each sentence of ProPara's paragraphs. Its scorer needs NLTK."
    script: ["python -m project.benchmarks.run propara"]

  - name: download-litbank
    help: "Fetch and convert LitBank"
    script: ["python -m project.download --only litbank"]

  - name: fit-litbank
    help: "Learn who is who in LitBank's novels, from raw text"
    script: ["python -m project.benchmarks.run litbank"]

  - name: sheets
    help: "From a sheet of contracts to a filled sheet, offline and with an encoder, and memory with ten times the text"
    script:
      - "python -m project.benchmarks.sheets offline"
      - "python -m project.benchmarks.sheets encoder"
      - "python -m project.benchmarks.sheets memory"
    no_skip: true

  - name: triggers
    help: "Learn generated texts whose events are told of several times"
    script: ["python -m project.breaches corpus/breaches", "python -m project.benchmarks.run triggers"]

  - name: correct
    help: "Measure review and --start-from, with gold records in the place of corrections"
    script:
      - "python -m project.benchmarks.correcting missed"
      - "python -m project.benchmarks.correcting new-link"
      - "python -m project.benchmarks.correcting short-runs"
      - "python -m project.benchmarks.correcting curves"

  - name: values
    help: "Learn theft-en from texts and values alone, and from its annotations"
    script: ["python -m project.benchmarks.run values"]

  - name: records
    help: "Learn from records that have no offsets"
    script: ["python -m project.benchmarks.run records"]

  - name: growth
    help: "Training time with ten times the records"
    script: ["python -m project.benchmarks.run growth"]

  - name: table4
    help: "The paper's Table 4, on theft-zh"
    script: ["python -m project.benchmarks.run table4"]

  - name: prepare-babi
    help: "Convert and split the bAbI tasks"
    script: ["python -m project.babi.prepare corpus/babi"]

  - name: fit-table2
    help: "The paper's Table 2: bAbI task 2, from last graphs only"
    script:
      - "python -m project.benchmarks.run table2"
      - "python -m project.babi.table corpus/babi/qa2/test.jsonl --schema corpus/babi/qa2/schema.yml --runs training/benchmarks/table2"

  - name: fit-questions
    help: "Answer the official questions of eight bAbI tasks from the predicted ontologies"
    script: ["python -m project.benchmarks.run questions"]

  - name: worlds
    help: "Learn two other worlds from their last graphs, with the same defaults"
    script:
      - "python -m project.worlds corpus"
      - "python -m project.benchmarks.run worlds"

  - name: states
    help: "Learn two generated worlds whose state changes, often in sentences that name nothing"
    script:
      - "python -m project.ward corpus/ward"
      - "python -m project.parcels corpus/parcels"
      - "python -m project.benchmarks.run states"

  - name: time
    help: "The speed of the reader and of its pipeline beside the NER of en_core_web_sm, and on long documents"
    script: ["python -m project.benchmarks.speed training/model-best"]
    no_skip: true

  - name: parse-many
    help: "20,000 documents with one worker and with two, killed and resumed"
    script: ["python -m project.benchmarks.scale training/model-best"]
    no_skip: true
