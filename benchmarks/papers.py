"""Run both presets on the public corpora, and write the pages that set the papers' figures beside ours."""

import argparse
from pathlib import Path

import papers_parlar
import papers_shoukry

PAGES = {"parlar-2019": papers_parlar, "shoukry-2012": papers_shoukry}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of text,label CSV files")
    parser.add_argument(
        "--only", nargs="+", choices=PAGES, default=list(PAGES), help="write only these pages"
    )
    parser.add_argument(
        "--docs", type=Path, default=Path(__file__).parents[1] / "docs", help="where to write"
    )
    args = parser.parse_args()
    for name in args.only:
        path, paper = args.docs / f"{name}.md", PAGES[name]
        path.write_text(paper.page(paper.measure(args.corpora)), encoding="utf-8")
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
