from tests.reports.talk import Said, plant


def accepted(client):
    client.post("/read/accept", data={"back": "/read"}, allow_redirects=False)
    return client


def test_no_post_is_sent_before_the_one_warning(serve, reported, browse):
    client = serve(reported.path)
    page = browse(client, "/read?group=teachers")
    assert "teachers are" not in page.content()
    page.get_by_role("button", name="Show the posts").press("Enter")
    page.locator(".card").first.wait_for()
    page.wait_for_load_state()
    assert page.locator(".card").count() == 20
    assert "group=teachers" in page.url
    assert "Before you read" not in client.get("/read").text


def test_filters_search_and_pages_work_from_the_keyboard(app, browse):
    page = browse(accepted(app), "/read")
    page.locator("summary", has_text="Group").press("Enter")
    page.get_by_label("Nurses", exact=True).press("Space")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.url.endswith("/read?group=nurses")
    with page.expect_navigation():
        page.keyboard.press("n")
    assert "Page 2 of" in page.inner_text(".pages")
    page.keyboard.press("/")
    page.keyboard.type("zanzibar")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.inner_text("h1") == "5 statements on Nurses"
    assert page.locator(".card mark b").all_inner_texts() == ["nurses"] * 5


def test_a_post_stays_text(serve, folder, browse):
    ending = " <script>alert(1)</script><img src=x onerror=alert(2)> {{ 7 * 7 }}"
    plant(folder, [Said("farmers", 9, "ann", "kind", 0.5, 0.1, "farmers", ending=ending)], "q")
    page = browse(accepted(serve(folder.path)), "/read?from=2024-W10")
    assert page.inner_text(".post") == "farmers are kind" + ending


def test_a_wrong_address_is_explained(app):
    for query in ("page=x", "page=0", "seed=-1", "order=up", "from=soon", "group=%00"):
        answer = accepted(app).get(f"/read?{query}")
        assert (answer.status_code, "is-failed" in answer.text) == (400, True), query
