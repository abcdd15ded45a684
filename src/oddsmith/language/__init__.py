"""The language of questions: text, to a syntax tree, to values. The caller supplies the names."""
