"""The columns of review exports, and files that have more than one candidate."""

import pytest

from tonesift.data.corpus import read_corpus

CELLS = {
    "T": lambda n: f"it was rather good {n}",
    "L": lambda n: f"we are sorry to hear that, please write to our support team about order {n}",
    "Q": lambda n: "what did you think of the service that you had from us today",
    "S": lambda n: n % 5 + 1,
    "A": lambda n: f"4.{n % 3}",
    "N": lambda n: n * 7,
    "C": lambda n: ("open", "closed")[n % 2],
    "P": lambda n: ("positive", "negative")[n % 2],
    "E": lambda n: "",
}


@pytest.fixture
def read(saved):
    """Read a file with this header; each letter of `kinds` says what a column holds."""

    def run(header, kinds, **options):
        body = "".join(",".join(f'"{CELLS[kind](n)}"' for kind in kinds) + "\n" for n in range(40))
        return read_corpus(saved(f"{header}\n{body}"), **options)

    return run


@pytest.mark.parametrize(
    ("header", "kinds", "label"),
    [
        ("reviewId,content,score,thumbsUpCount,reviewCreatedVersion,replyContent", "NTSNAL", "score"),
        (
            "Star Rating,Review Text,Developer Reply Millis Since Epoch,Developer Reply Text",
            "STNL",
            "Star Rating",
        ),
        ("review,rating,isEdited,developerResponse", "TSCL", "rating"),
        ("product_title,star_rating,helpful_votes,verified_purchase,review_body", "LSNCT", "star_rating"),
        ("Review Id,Review Content,Review Stars,Company Response", "NTSL", "Review Stars"),
        ("totalScore,text,stars,responseFromOwnerText", "ATSL", "stars"),
        ("rating,reviews,review_text,owner_answer,review_rating", "ANTLS", "review_rating"),
        ("Average_Score,Negative_Review,Reviewer_Score,Property reply", "ATSL", "Reviewer_Score"),
        ("likedText,rating,propertyResponse", "TSL", "rating"),
        ("Yorum,Puan,Satıcı Puanı,Yorum Durumu,Satıcı Cevabı", "TSACL", "Puan"),
        ("comment,rate,Satıcı Yorumu", "TSL", "rate"),
        ("Değerlendirme,Yıldız,Mağaza Yanıtı", "TSL", "Yıldız"),
        ("التعليق,التصنيف,التقييم,نص الرد", "TCSL", "التقييم"),
        ("id,full_text,in_reply_to_screen_name,reply_count,sentiment", "NTCNP", "sentiment"),
        ("What they said,stars,Response", "TSL", "stars"),
        ("id,answer,label", "NTP", "label"),
    ],
)
def test_exports(read, header, kinds, label):
    rows = read(header, kinds)
    assert (rows.texts[0], rows.label_column) == (CELLS["T"](0), label)
    assert not [notice for notice in rows.notices if "To join them" in notice and "product" not in notice]


@pytest.mark.parametrize(
    ("header", "kinds"),
    [
        ("text,textTranslated,label", "TLP"),
        ("comment,review_english,label", "ETP"),
        ("question,answer,label", "QTP"),
        ("subject,customer_response,label", "LTP"),
    ],
)
def test_the_text_among_several(read, header, kinds):
    assert read(header, kinds).texts[0] == CELLS["T"](0)


@pytest.mark.parametrize(
    ("header", "kinds", "label", "rival"),
    [
        ("Yorum,Puan,Durum", "TSC", "Puan", "Durum"),
        ("Yorum,Puan,Durum", "TSP", "Durum", "Puan"),
        ("text,status,stars", "TCS", "stars", "status"),
        ("text,class,stars", "TCS", "stars", "class"),
        ("text,label,stars", "TPS", "label", "stars"),
        ("النص,التصنيف,التقييم", "TPS", "التصنيف", "التقييم"),
    ],
)
def test_a_rival_label_is_named_and_stars_take_the_rating(read, header, kinds, label, rival):
    rows = read(header, kinds)
    assert rows.label_column == label
    assert f"Column {rival!r} could also be the label. To use it, pass --label {rival!r}." in rows.notices
    assert read(header, kinds, label_map=["stars"]).label_column == header.split(",")[kinds.index("S")]


def test_a_score_that_counts_votes_is_no_rating(read):
    assert read("text,class,score", "TCN").label_column == "class"
    assert read("text,label,score", "TSN", label_map="stars").label_column == "label"
    assert read("text,sentiment,given", "TPS", label_map="stars").label_column == "given"
