"""What the default encoder adds to the blend on short texts, and what it costs."""

import numpy as np
from common import arguments, header, load, macro_f1, row

from tonesift.folds import splits
from tonesift.model.examples import Examples
from tonesift.model.validation import held_out, validate
from tonesift.recipe import Recipe

SHORT = (
    "en-uci-sentences",
    "en-rt-polarity",
    "tr-kulcu-tweets",
    "tr-demirtas-products",
    "ar-nu-eg",
    "ar-astd-binary",
)

if __name__ == "__main__":
    args, rows = arguments(__doc__), []
    header("Corpus", "Blend", "With the encoder", "Gain", "Texts encoded a second")
    for name in SHORT:
        data = load(args.corpora, name)
        examples, folds = Examples.of(*data), splits(data.folds())
        outcomes = validate(examples, [Recipe.of({}), Recipe.of({"encoder": True})], folds)
        plain, mixed = (macro_f1(examples.targets[held_out(folds)], each.predicted) for each in outcomes)
        rows.append([plain, mixed, mixed - plain])
        row(name, *rows[-1], round(1 / examples.encoder(True).seconds_per_text))
    row("mean", *np.mean(rows, axis=0).tolist(), "")
