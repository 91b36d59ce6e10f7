import numpy as np
import pytest

from crawler.options import OptionError, Options


def test_typed_text_and_values_give_the_same_options():
    typed = {
        "max-pages": "7",
        "delay": ".5",
        "max_age": "1.5d",
        "allow_private": "Yes",
        "exclude": "/tag/",
        "limit": None,
    }
    assert (
        Options.parse(typed).chosen()
        == Options(max_pages=7, delay=0.5, max_age=129_600, allow_private=True, exclude=("/tag/",)).chosen()
    )


def test_numbers_may_come_from_a_data_frame():
    assert Options.parse({"max_pages": np.int64(7), "delay": np.float32(0.5)}).chosen() == {
        "max_pages": 7,
        "delay": 0.5,
    }


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("max_pages", "many", "whole number"),
        ("max_pages", 0, ">= 1"),
        ("delay", float("nan"), "delay"),
        ("max_age", "a week", "such as"),
        ("allow_private", "maybe", "true or false"),
        ("include", "*.html", "regular expression"),
        ("contact", "me\r\nX-Evil: 1", "one line"),
        ("proxy", "socks5://ada:wicker9@osier.test", "only http and https"),
        ("proxy", "osier.test:3128", "must start with"),
        ("max_page", "5", "no option"),
    ],
)
def test_a_wrong_option_is_explained(name, value, words):
    with pytest.raises(OptionError, match=words) as raised:
        Options.parse({name: value})
    assert "wicker9" not in str(raised.value)
