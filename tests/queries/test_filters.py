from tests.storage.sample import begin, crawl, good_result, listing


def ids(sitegist, *filters):
    return [row["id"] for row in sitegist.json("export", *filters)]


def test_failed_stands_for_every_failure_but_not_for_a_site_that_waits(sitegist, store):
    begin(store, listing(0, "new.example"))
    assert ids(sitegist, "--status", "failed") == ["gone", "typo"]
    assert ids(sitegist, "--status", "Failed", "--status", "waiting") == ["gone", "typo", "new.example"]


def test_a_repeated_filter_keeps_the_sites_of_each_value(sitegist, store):
    assert ids(sitegist, "--status", "unreachable", "--status", "bad_address") == ["gone", "typo"]
    assert ids(sitegist, "--status", "unreachable, bad_address") == ["gone", "typo"]
    for code in ("de", "fr"):
        crawl(store, f"{code}.example", good_result(f"{code}.example", language=code), id=code)
    assert ids(sitegist, "--language", "de", "--language", "FR") == ["de", "fr"]


def test_no_value_of_a_filter_is_silently_ignored(sitegist):
    assert "no status 'timeuot'" in sitegist("export", "--status", "ok", "--status", "timeuot", status=2).stderr
    assert "only once" in sitegist("export", "--category", "Arts", "--category", "Trade", status=2).stderr
