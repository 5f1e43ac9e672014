def test_a_link_opens_its_page_with_the_menu_on_a_fresh_server(new_visitor, own_server):
    visitor = new_visitor(own_server).open("data_quality", season="wnba-2024")
    assert visitor.metric("Games") == "240"
    assert visitor.page.get_by_test_id("stTopNavSection").filter(has_text="Data").count()


def test_a_choice_goes_into_the_link(visitor):
    visitor.open("data_quality").choose("Season", "wnba-2024")
    assert visitor.selections == {"season": ["wnba-2024"]}
    assert visitor.download().decode("utf-8-sig").startswith("game_id,date")


def test_a_made_up_link_gives_the_default_and_says_so(visitor):
    visitor.open("data_quality", season="../[x](y)")
    assert "This link asks for “../[x](y)” under Season" in visitor.text
    assert visitor.selections == {}
    assert visitor.metric("Games") == "1,230"
