"""The page in real headless Chromium. Every test also fails on a script error or a foreign load."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import CHAT, LONG, SENTENCES, TOKEN, eventually, jobs

from connote.runtime.preparations import preparing

pytest_plugins = ["serving"]

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the page's tests need chromium on PATH")
expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def visit(browser, serve):
    context, problems = browser.new_context(reduced_motion="reduce"), []
    context.grant_permissions(["clipboard-read", "clipboard-write"])

    def open_page(client):
        page, home = context.new_page(), str(client.base_url)
        page.on("pageerror", problems.append)
        page.on("console", lambda said: "Policy" in said.text and problems.append(said.text))
        page.on("request", lambda sent: home in sent.url or problems.append(sent.url))
        page.goto(home)
        return page

    yield open_page
    context.close()
    assert not problems


@pytest.fixture
def page(visit, client):
    return visit(client)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def paste(page, text):
    page.get_by_role("textbox", name="Conversation").fill(text)
    press(page, "Summarise")


def upload(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content.encode()})


def type_in_turn(page, first, second):
    page.keyboard.type(first)
    page.keyboard.press("Tab")
    page.keyboard.type(second)


def marked_turns(page):
    return [*map(int, page.locator(".turn[aria-current] .number").all_text_contents())]


def test_summarise_check_and_export(page, client):
    paste(page, CHAT)
    result = client.post("/api/summarize", json={"dialogue": CHAT, "markdown": True}).json()
    press(page, result["summary"])
    assert marked_turns(page) == result["sentences"][0]["turns"]
    page.locator(".follow-up").click()
    assert marked_turns(page) == [1]
    expect(page.locator(".turn .guesses")).to_have_text(["Guess Ana may feel worried.", ""])
    press(page, "Copy Markdown")
    expect(page.locator("#copied")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == result["markdown"]
    with page.expect_download() as download:
        press(page, "Download")
    assert Path(download.value.path()).read_text(encoding="utf-8") == result["markdown"] + "\n"
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_rename_edit_and_run_again(page):
    paste(page, CHAT + "\nAna: Thanks @Ben")
    press(page, "Rename speakers")
    page.get_by_label("Ben").fill("Bo")
    press(page, "Rename and run")
    expect(page.locator(".turn").last).to_contain_text("Thanks @Bo")
    press(page, "Edit")
    page.get_by_label("Turn 0 text").fill("A slip")
    press(page, "Discard edits")
    expect(page.locator(".turn").first).to_contain_text("I lost my keys")
    press(page, "Edit")
    page.get_by_label("Turn 0 text").fill("I left the dog at the station.")
    page.get_by_label("Turn 2 text").fill("")
    press(page, "Add a turn")
    type_in_turn(page, "Di", "Good luck")
    press(page, "Save and run")
    expect(page.locator(".sentence")).to_have_text("Ana says I left the dog at the station.")
    expect(page.locator(".speaker")).to_have_text(["Ana", "Bo", "Di"])


def test_a_long_chat_shows_progress_can_be_cancelled_and_has_an_outline(page, client, gate):
    gate.word = "Cy"
    with preparing("best") as model:
        model.downloaded(250_000_000, 1_000_000_000)
        paste(page, LONG)
        expect(page.locator("#workspace .progress")).to_contain_text("“best”, 250 of 1,000 MB")
    assert gate.reached.wait(60)
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    gate.opened.set()
    eventually(lambda: not jobs(client))
    expect(page.locator("#export")).to_be_hidden()
    press(page, "Run again")
    expect(page.locator("#export")).to_be_visible()
    chapters = client.post("/api/summarize", json={"dialogue": LONG}).json()["chapters"]
    expect(page.locator("#outline li")).to_have_count(len(chapters))
    page.locator("#outline .chapter").last.click()
    assert marked_turns(page) == [*range(chapters[-1]["first_turn"], 200)]
    expect(page.locator(".turn[aria-current]").first).to_be_in_viewport()


def test_files_and_errors(visit, serve):
    page = visit(serve(max_megabytes=1))
    upload(page, "notes.txt", "only some words")
    expect(page.get_by_role("alert")).to_contain_text("The file has no line of the form “Name: t")
    upload(page, "huge.txt", "Ana: hi\n" * 500_000)
    expect(page.get_by_role("alert")).to_contain_text("limit of 1 MB.")
    table = "conversation_id,speaker,text\nwork,Ana,Hello\nhome,Ben,Hi\n"
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "chats.csv"));
        dispatchEvent(new DragEvent("drop", {dataTransfer}));
    }"""
    page.evaluate(drop, table)
    press(page, "home")
    expect(page.locator(".sentence")).to_have_text("Ben: Hi")
    page.context.set_offline(True)
    press(page, "Run again")
    expect(page.get_by_role("alert")).to_contain_text("Connote does not answer")


def test_two_picked_words_are_explained_from_the_conversation(page):
    paste(page, f"{CHAT}\nAna: dog hair on every sheep\nBen: sheep are like that")
    press(page, "Pick two words")
    for turn in (2, 3):
        page.locator(".text").nth(turn).click(position={"x": 8, "y": 10})
    press(page, "Explain these")
    expect(page.locator("#sentences .prose")).to_have_count(3)
    assert set(page.locator("#sentences .prose").all_text_contents()) == set(SENTENCES)
    expect(page.locator(".contexts li").first).to_have_text("dog hair on every sheep")
    expect(page.locator("#picture .concept")).to_have_text(["dog", "sheep"])
    expect(page.locator("#picture path")).to_have_count(3)
    page.locator("#picture").get_by_role("button", name="← run from").click()
    expect(page.locator("#sentences li:focus")).to_contain_text("Sheep run from dogs.")
    press(page, "Stop using it")
    press(page, "Explain")
    expect(page.locator(".contexts")).to_have_count(0)


def test_markup_stays_text(page, script):
    script("summary", lambda text: [MARKUP])
    script("knowledge", lambda text: [MARKUP])
    script("generator", lambda text: [f"A dog {MARKUP} sheep."])
    said = f"I will send {MARKUP} to the dog and the sheep"
    upload(page, f"{MARKUP}.csv", f"speaker,text\n{MARKUP},{said}\n")
    for part in ("#title", ".speaker", ".text", ".sentence", ".follow-up", ".guess"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    press(page, "Pick two words")
    type_in_turn(page, "dog", "sheep\n")
    for part in ("#corpus", "#picture", "#sentences .prose", ".contexts"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    page.get_by_role("link", name="Infer").click()
    press(page, "Maya adopted a puppy")
    expect(page.locator("#relations")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_keyboard_alone_on_a_dark_phone_with_a_token(visit, serve):
    page = visit(serve(token=TOKEN))
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")

    def enter(text):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent").startswith(text):
                return page.keyboard.press("Enter")
        pytest.fail(f"the keyboard cannot reach {text}")

    def shows(selector):
        expect(page.locator(selector).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 320

    enter("Moving day")
    for token, hint in (("wrong", "Ask whoever"), (TOKEN, "not the right one")):
        expect(page.get_by_role("dialog")).to_contain_text(hint)
        page.keyboard.type(f"{token}\n")
    shows(".sentence")
    enter("Priya says")
    expect(page.locator(".turn[aria-current]").first).to_be_in_viewport()
    enter("Explain")
    shows("#pair")
    enter("dog and sheep")
    shows("#picture")
    enter("Infer")
    shows("#event")
    enter("Maya adopted")
    shows("#relations li")
    expect(page.locator("#relations h2")).to_have_count(8)
    wants = page.locator("#relations section", has_text="May want next").locator("li")
    expect(wants).to_have_text(["to rest", "to look again"])
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 21, 23)")
