import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonesift.lang.ar.egyptian import Egyptian
from tonesift.lang.ar.spelling import fold

STEMMER = Egyptian()


def stem(word, stemmer=STEMMER):
    return stemmer.stem([word])[0]


def knowing(*nouns):
    """No shipped word can stand in for the rule under test."""
    return Egyptian({"nouns": list(nouns)})


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("حَدَّثَنَا", "حدثنا"),
        ("اللـــه", "الله"),
        ("سؤال", "سءال"),
        ("رائع", "راءع"),
        ("آأإ", "ااا"),
        ("\ufef7ن", "لان"),
        ("على", "علي"),
        ("جنة", "جنه"),
        ("جداً", "جدا"),
    ],
)
def test_the_papers_normaliser(typed, normal):
    assert fold(typed) == normal


@pytest.mark.parametrize(
    "case",
    [
        "الكتاب كتاب ال-",
        "والكتاب كتاب و- ال-",
        "بالقلم قلم بال-",
        "كالقمر قمر كال-",
        "فالشعب شعب ف- ال-",
        "للبيت بيت لل-",
        "وبالحب حب و- بال-",
        "وللناس ناس و- لل-",
        "وكالشمس شمس و- كال-",
        "وفالبيت بيت و- فال-",
        "بيلعب لعب بي-",
        "بتلعب لعب بت-",
        "هيلعب لعب هي-",
        "هتلعب لعب هت-",
        "بنلعب لعب بن-",
        "حيلعب لعب حي-",
        "حتلعب لعب حت-",
        "حنلعب لعب حن-",
        "حلعب لعب ح-",
        "وجميل جميل و-",
        "كطفل طفل ك-",
        "فشكرا شكر ف- -ا",
        "لصديق صديق ل-",
        "بسبب سبب ب-",
        "امتحانات امتحان -ات",
        "مسرحيات مسرح -يات",
        "مرات مره -ات",
        "كتابها كتاب -ها",
        "مهندسون مهندس -ون",
        "لعبوا لعب -وا",
        "مهندسين مهندس -ين",
        "كتابان كتاب -ان",
        "بلدنا بلد -نا",
        "بلدهم بلد -هم",
        "سمعت سمع -ت",
        "قلبك قلب -ك",
        "قلبي قلب -ي",
        "قلبه قلب -ه",
        "جميلة جميل -ه",
        "لعبو لعب -و",
        "حبيبتي حبيب -ي -ت",
        "قصتها قصه -ها -ت",
        "بيمشوا مشي بي- -وا",
        "وهيسمعوها سمع و- هي- -ها -و",
    ],
)
def test_each_affix(case):
    word, right, *rules = case.split()
    assert (stem(word), STEMMER.rules_fired(word)) == (right, rules)


@pytest.mark.parametrize(
    ("rule", "plural", "singular"),
    [
        ("R1", "حشائش", "حشيشة"),
        ("R2", "روائح", "رائحة"),
        ("R3", "هدايا", "هدية"),
        ("R4", "قصص", "قصة"),
        ("R5", "جذور", "جذر"),
        ("R6", "مراكب", "مركب"),
        ("R7", "وزراء", "وزير"),
        ("R8", "اتربة", "تراب"),
        ("R9", "اشجار", "شجر"),
        ("R10", "سدود", "سد"),
        ("R11", "جوانب", "جانب"),
    ],
)
def test_each_plural_rule(rule, plural, singular):
    for stemmer in STEMMER, knowing(singular):
        assert stem(plural, stemmer) == stem("وال" + plural, stemmer) == stem(singular, stemmer)
        assert stemmer.rules_fired(plural) == [rule]
    assert rule not in knowing().rules_fired(plural)


def test_the_narrower_plural_rule_is_first_and_falls_through():
    assert stem("جوانب", knowing("جانب", "جونب")) == "جانب"
    assert stem("سدود", knowing("سد", "سدد")) == "سد"
    assert stem("مواقع", knowing("موقع")) == "موقع"


def test_a_listed_singular_is_not_taken_for_a_plural():
    assert stem("مقاتل", knowing("مقتل", "مقاتل")) == "مقاتل"


def test_irregular_plurals_take_affixes():
    assert STEMMER.stem(["رجال", "والبنات", "اصحابي"]) == ["رجل", "بنت", "صاحب"]
    assert STEMMER.rules_fired("والبنات") == ["و-", "ال-", "irregular plural"]


SURVIVORS = "عشان علشان وحش بيت الله اللي كلب كتاب بنت بنك بتاع هيثم مش مدهش جيش".split()  # noqa: SIM905


def test_words_that_only_look_inflected_survive_any_corpus():
    bait = "عش حش لب تاب يت نت نك تاع ثم له لي ده علش".split()  # noqa: SIM905
    counts = {
        before + word + after: 50
        for word in bait
        for before in ("", "ال", "و", "لل")
        for after in ("", "ه", "ات", "هم")
    }
    for stemmer in STEMMER, STEMMER.fitted(counts | dict.fromkeys(SURVIVORS, 1)):
        assert stemmer.stem(SURVIVORS) == SURVIVORS


def test_tanween_goes_however_it_is_typed():
    assert STEMMER.stem(["خيراً", "خيرًا", "خيرا", "خير"]) == ["خير"] * 4
    assert stem("جداً") == "جدا"


@pytest.mark.parametrize(
    ("positive", "negatives"),
    [
        ("عجبني", "معجبنيش ماعجبنيش ومعجبهمش عجبنيش ماعجبني"),
        ("بحب", "مابحبش مبحبش مبحبهوش مبيحبوش"),
        ("ينفع", "مينفعش ماينفعش لاينفع"),
        ("بقت", "مبقتش مبقناش مابقاش"),
        ("فيه", "مفيش مافيش مفيهاش"),
        ("عندي", "معنديش ماعندهمش"),
    ],
)
def test_negated_forms_meet_each_other_and_never_the_positive(positive, negatives):
    assert set(STEMMER.stem(negatives.split())) == {f"ما{stem(positive)}ش"}
    assert STEMMER.rules_fired(negatives.split()[0])[-1] == "negation"


def test_a_name_that_begins_like_a_negator_is_not_negated():
    assert STEMMER.stem(["مانشستر", "مانويل"]) == ["مانشستر", "مانويل"]


def test_a_stem_is_learnt_from_the_affixes_it_takes():
    fitted = STEMMER.fitted(dict.fromkeys(["برغوث", "البرغوث", "والبرغوث", "للبرغوث", "بطريق"], 1))
    assert fitted.stem(["برغوث", "برغوثهم"]) == ["برغوث"] * 2
    assert [line.split()[0] for line in fitted.lists["learnt_nouns"]] == ["برغوث"]
    assert "learnt_nouns" not in STEMMER.lists


def test_a_learnt_singular_confirms_a_plural():
    forms = ["خندق", "الخندق", "والخندق", "بالخندق", "للخندق", "خندقهم"]
    assert stem("خنادق") == "خنادق"
    assert stem("خنادق", STEMMER.fitted(dict.fromkeys(forms, 1))) == "خندق"
    assert stem("خنادق", STEMMER.fitted(dict.fromkeys(forms, 0))) == "خنادق"


def test_saved_lists_replay_the_stems():
    forms = ["خندق", "الخندق", "والخندق", "بالخندق", "للخندق", "خندقهم"]
    fitted = STEMMER.fitted(dict.fromkeys(forms, 2))
    assert fitted.lists == STEMMER.fitted(dict.fromkeys(reversed(forms), 2)).lists
    for copy in Egyptian(json.loads(json.dumps(fitted.lists))), pickle.loads(pickle.dumps(fitted)):
        assert stem("الخنادق", copy) == "خندق"


def test_text_that_was_not_normalised():
    assert STEMMER.stem(["الْمَدْرَسَةُ", "جمـــيلة", "جمييييل", "الأسعار"]) == ["مدرس", "جميل", "جميل", "سعر"]


def test_other_tokens_are_unchanged():
    tokens = ["!", "😍", "2012", "٥", "good", "الgood", "و", "ً", "ـ", "ها" * 500]
    assert STEMMER.stem(tokens) == tokens
    assert STEMMER.rules_fired("good") == []
    assert STEMMER.fitted({}).stem([]) == []


@given(st.lists(st.text("اولبيتنهمشكحرءةً!a", min_size=1, max_size=24), max_size=12))
def test_a_stem_is_never_empty_and_ignores_the_other_words(words):
    stemmer = STEMMER.fitted(dict.fromkeys(words, 1))
    stems = stemmer.stem(words)
    assert all(stems)
    assert stems == [stem(word, stemmer) for word in words]
