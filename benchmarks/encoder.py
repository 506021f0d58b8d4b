"""What an encoder adds to the blend on short texts, and what it costs."""

import numpy as np
from common import Data, arguments, header, load, macro_f1, row

from tonesift.folds import splits
from tonesift.model.examples import Examples
from tonesift.model.validation import held_out, validate
from tonesift.recipe import Recipe

ENCODERS = (True, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
CORPORA = {
    "short": (
        *("en-uci-sentences", "en-rt-polarity", "tr-kulcu-tweets", "tr-demirtas-products"),
        *("ar-nu-eg", "ar-astd-binary"),
    ),
    # No choice about the encoder was made on these. To save time, every fifth row is used.
    "unseen": ("tr-demirtas-movie", "tr-magaza", "ar-arsarcasm-v2", "hu-husst"),
}


def measured(data: Data) -> tuple[list[float], list[int]]:
    """The blend's score and each encoder's gain; and each encoder's texts a second."""
    examples, folds = Examples.of(*data), splits(data.folds())
    outcomes = validate(examples, [Recipe.of({"encoder": choice}) for choice in (False, *ENCODERS)], folds)
    plain, *mixed = (macro_f1(examples.targets[held_out(folds)], each.predicted) for each in outcomes)
    speeds = [round(1 / examples.encoder(choice).seconds_per_text) for choice in ENCODERS]
    return [plain, *(score - plain for score in mixed)], speeds


if __name__ == "__main__":
    args = arguments(__doc__, list(CORPORA))
    for part in args.only:
        header("Corpus", "Blend", "Gain with `true`", "Texts a second", "Gain with MiniLM", "Texts a second")
        rows = []
        for name in CORPORA[part]:
            data = load(args.corpora, name)
            data = data.take(np.arange(len(data.texts)) % 5 == 0) if part == "unseen" else data
            (plain, gain, small_gain), (speed, small_speed) = measured(data)
            rows.append([plain, gain, small_gain])
            row(name, plain, gain, speed, small_gain, small_speed)
        plain, gain, small_gain = np.mean(rows, axis=0).tolist()
        row("mean", plain, f"{gain:.2f}", "", f"{small_gain:.2f}", "")
