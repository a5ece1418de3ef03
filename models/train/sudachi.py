"""Prints SudachiDict's variant spellings of common nouns with their normal forms, for `ambimt train spellings`.

It needs `pip install sudachipy sudachidict_core`.
"""

from sudachipy import Dictionary

if __name__ == "__main__":
    nouns = (entry for entry in Dictionary().entries() if entry.part_of_speech()[:2] == ("名詞", "普通名詞"))
    for variant, standard in sorted({(entry.surface(), entry.normalized_form()) for entry in nouns}):
        if variant != standard and variant.strip():
            print(variant, standard, sep="\t")
