"""The three encoder-decoders of Wang et al. (2020): a Transformer, BERT-encoder and BERT-fused."""
