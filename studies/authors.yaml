# Real replies of GPT-4o, Gemini and Claude, published by the paper's first author. No key is
# needed. The three files are downloaded; add `path: FOLDER` if you have them.
dataset: {kind: authors}
