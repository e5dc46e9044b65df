# Each row is one `oonp train`, and one `oonp evaluate` on the test split, for each seed. A row inherits its suite's keys.
# In paths, {data} is $OONP_DATA and {work} is corpus/, which the project's commands fill.

accuracy:
  seeds: [0, 1]
  columns: [order_acc, link_f1, fact_f1, ont_acc, ont_acc_95]
  rows:
    theft-en-untrained: {corpus: assets/theft-en, untrained: true, seeds: [0]}
    theft-zh-untrained: {corpus: "{data}/theft-zh", lang: zh, untrained: true, seeds: [0]}
    drug-zh-untrained: {corpus: "{data}/drug-zh", lang: zh, untrained: true, seeds: [0]}
    theft-en-given: {corpus: assets/theft-en}
    theft-en-raw: {corpus: assets/theft-en, given: ""}
    theft-zh-given: {corpus: "{data}/theft-zh", lang: zh, seeds: [0]}
    theft-zh-raw: {corpus: "{data}/theft-zh", lang: zh, given: "", seeds: [0]}
    drug-zh-given: {corpus: "{data}/drug-zh", lang: zh}

# An encoder's later runs find the training texts in its cache.
pretrained:
  corpus: assets/theft-en
  given: ""
  seeds: [0, 1]
  options: --encoder distilbert/distilroberta-base --freeze-encoder
  columns: [order_acc, link_f1, fact_f1, ont_acc, ont_acc_95, gigabytes]
  rows:
    encoder: {seeds: [0]}
    encoder-12-layers: {options: --encoder FacebookAI/roberta-base --freeze-encoder}
    encoder-3-layers: {options: --encoder distilbert/distilroberta-base --freeze-encoder --encoder-layers 3}
    encoder-40-records: {records: 40, seeds: [0]}
    vectors: {options: --vectors en_core_web_lg}
    base: {options: --base en_core_web_sm, overlap: true, seeds: [0]}
    theft-zh-given: &chinese
      corpus: "{data}/theft-zh"
      lang: zh
      given: mentions,events
      seeds: [0]
      options: --encoder google-bert/bert-base-chinese --freeze-encoder
    theft-zh-raw: {<<: *chinese, given: "", seeds: [0, 1]}

# Which encoder to take, and whether to tune it. The scores on dev are those that chose the checkpoint.
encoders:
  corpus: "{data}/scierc"
  given: ""
  columns: [dev_link_f1, dev_fact_f1, link_f1, fact_f1, gigabytes]
  rows:
    frozen: {options: --encoder distilbert/distilroberta-base --freeze-encoder}
    frozen-12-layers: {options: --encoder FacebookAI/roberta-base --freeze-encoder, seeds: [0, 1]}
    tuned: {options: --encoder distilbert/distilroberta-base --tune-layers 3}

muc4:
  corpus: "{data}/muc4"
  given: ""
  columns: [template_p, template_r, template_f1, several_f1]
  rows:
    # The texts are in lower case.
    encoder: {options: --encoder google-bert/bert-base-uncased --freeze-encoder, seeds: [0, 1]}
    vectors: {options: --vectors en_core_web_lg}

triggers:
  given: ""
  columns: [link_f1, fact_f1, ont_acc]
  rows:
    breaches: {corpus: "{work}/breaches"}

dense:
  corpus: "{work}/wetlab"
  columns: [link_f1, fact_f1, gigabytes]
  rows:
    wetlab-given: {seeds: [0, 1]}
    wetlab-raw: {given: "", seeds: [0, 1]}

records:
  columns: [order_acc, link_f1, fact_f1, ont_acc, ont_acc_95]
  rows:
    theft-zh-weak: {corpus: "{data}/theft-zh", lang: zh, weak: true}

# From raw text, and scored on text and values alone.
values:
  corpus: assets/theft-en
  given: ""
  weak_test: true
  bare: true
  options: --encoder distilbert/distilroberta-base --freeze-encoder
  columns: [link_f1, fact_f1, ont_acc]
  rows:
    annotated: {}
    values: {weak: true, seeds: [0, 1]}
    teacher: {weak: true, teacher: true, seeds: [0, 1]}
    values-offline: {weak: true, options: ""}

# With one recipe: by default, a larger corpus gets more updates and fewer swapped copies.
growth:
  corpus: assets/theft-en
  options: --corpora.train.swapped_copies 0 --training.max_steps 400 --training.eval_frequency 200
  columns: [link_f1]
  rows:
    once: {}
    ten-times: {records: 3840}

# Every row knows how far apart two spans are. The paper's reader has that from linking as it reads.
table4:
  corpus: "{data}/theft-zh"
  lang: zh
  configs: [equal_size]
  columns: [order_acc, ont_acc, ont_acc_95, link_f1]
  rows:
    untrained: {untrained: true}
    bigru: {configs: [equal_size, ordinal], features: [position]}
    bigru-eve: {configs: [equal_size, ordinal], features: [position, event]}
    oonp-base: {features: [position, object_memory, reader_state]}
    oonp-eve: {features: [position, object_memory, reader_state, event]}
    oonp-lcs-eve-type: {features: [position, object_memory, reader_state, event, lcs, type]}
    lookahead: {features: [position, object_memory, reader_state, event, lcs, type, lookahead]}
    no-object-memory: {features: [position, reader_state, event, lcs, type, lookahead]}
    paper-config: {configs: [paper_judgements]}

table2:
  corpus: "{work}/babi/qa2"
  splits: -final
  given: mentions
  options: --objective reinforce
  seeds: [0, 1]
  columns: [step_f1, mdp_acc]
  rows:
    oonp: {schema: schema-no-rule.yml}
    oonp-rule: {}
    paper-config: {schema: schema-no-rule.yml, configs: [paper_babi], seeds: [0]}

worlds:
  splits: -final
  given: mentions
  options: --objective reinforce
  columns: [step_f1, mdp_acc]
  rows:
    firm: {corpus: "{work}/world-firm"}
    clinic: {corpus: "{work}/world-clinic"}

# From raw text: an entity_ruler finds the mentions.
questions:
  given: ""
  options: --base {corpus}/ruler --training.max_steps 200 --training.eval_frequency 50
  columns: [step_f1, mdp_acc, questions]
  rows:
    qa1: {corpus: "{work}/babi/qa1"}
    qa2: {corpus: "{work}/babi/qa2"}
    qa3: {corpus: "{work}/babi/qa3"}
    qa4: {corpus: "{work}/babi/qa4"}
    qa5: {corpus: "{work}/babi/qa5"}
    qa11: {corpus: "{work}/babi/qa11"}
    qa12: {corpus: "{work}/babi/qa12"}
    qa13: {corpus: "{work}/babi/qa13"}

litbank:
  corpus: "{data}/litbank"
  given: ""
  options: --encoder FacebookAI/roberta-base --freeze-encoder
  columns: [conll_f1, muc_f1, b_cubed_f1, ceaf_e_f1, mention_f1, gigabytes]
  rows:
    encoder: {}
    no-object-memory: {features: [lcs, event, type, position, links, lookahead, reader_state]}

propara:
  corpus: "{data}/propara"
  given: objects
  columns: [state_p, state_r, state_f1, change_f1]
  rows:
    encoder: {options: --encoder FacebookAI/roberta-base --freeze-encoder}

# Generated worlds whose state changes, from raw text.
states:
  given: ""
  columns: [change_f1, step_f1, mdp_acc]
  rows:
    ward: {corpus: "{work}/ward"}
    ward-weak: {corpus: "{work}/ward", splits: -weak}
    parcels: {corpus: "{work}/parcels", given: objects}
