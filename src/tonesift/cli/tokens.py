"""Show a text after each preprocessing step."""

from argparse import ArgumentParser, Namespace

from tonesift.cli import console, options
from tonesift.errors import RecipeError

USAGE = "TEXT [--set KEY=VALUE]"
EXAMPLE = 'tonesift tokens "Ürünü hiç beğenmedim :(" --set stem=true'


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    options.add_recipe(parser)
    parser.add_argument("--model", help="use this model's steps, with what it has learnt")
    options.add_lang(parser)


def run(args: Namespace) -> None:
    from tonesift.analysis.stages import stages
    from tonesift.api.models import fixed_steps
    from tonesift.report import terminal

    recipe = options.recipe(args)
    if args.model and recipe:
        raise RecipeError("A model has its own recipe. Give --model, or --set and --recipe, but not both.")
    steps = (
        options.saved_model(args).reader.steps if args.model else fixed_steps([args.text], args.lang, recipe)
    )
    found = stages(args.text, steps)
    if args.json:
        console.print_json({"lang": steps.rules.code, "tokens": found[-1]["tokens"], "steps": found})
    else:
        console.notice(f"Language: {steps.rules.code}")
        terminal.show_stages(found)
