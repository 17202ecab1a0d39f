"""The page, as a person uses it."""

from playwright.sync_api import expect

# Long enough for the kernels' first compilation on a busy machine.
PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


TOKEN = "a secret"


def client_of(app):
    client = app.test_client()
    client.environ_base["HTTP_X_TOKEN"] = TOKEN
    return client


class Tab:
    def __init__(self, page, address):
        self.page = page
        page.set_default_timeout(PATIENCE_MS)
        page.goto(address)
        expect(page.locator("#status")).not_to_be_empty()

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def press(self, *buttons):
        for button in buttons:
            self[f"#{button}"].click()

    def new_game(self, size, black="", white="", swap=False, minutes="", **white_settings):
        self.press("new")
        self["[name=minutes]"].fill(str(minutes))
        self["[name=size]"].select_option(str(size))
        self["[name=swap]"].set_checked(swap)
        self.seat(black, white, **white_settings)

    def seat(self, black="", white="", **white_settings):
        """Fill in and send the open dialog."""
        self["select[name=black]"].select_option(black)
        self["select[name=white]"].select_option(white)
        for name, value in white_settings.items():
            self[f"#seat-white [data-setting={name}]"].fill(str(value))
        self.press("setup-submit")
        expect(self["#setup-dialog"]).to_be_hidden()

    def play(self, moves):
        for move in moves.split():
            self[f"[data-cell={move}]"].click()

    def open_file(self, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.press("open")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def save(self, to, main=None, anyway=False, **fields):
        """The name and content of the downloaded file. Only `anyway` accepts a `warning`."""
        self.press("save")
        expect(self["#save-dialog"]).to_be_visible()  # `check` does not wait if it is checked
        self[f"[name=format][value={to}]"].check()
        if main not in (None, "live"):
            self[f"[name=main][value={main}]"].check()
        for name, text in fields.items():
            self[f"#save-dialog [name={name}]"].fill(text)
        with self.page.expect_download() as download:
            self.press("save-submit")
            expect(self["#save-submit.waiting"]).to_have_count(0)
            is_open = self["#save-dialog"].is_visible()
            self.warning = self["#save-dialog .problem"].text_content() if is_open else ""
            assert anyway or not self.warning, self.warning
            if self.warning:
                self.press("save-submit")
        expect(self["#save-dialog"]).to_be_hidden()
        return download.value.suggested_filename, download.value.path().read_bytes()

    def type(self, text):
        self["#typed-move"].fill(text)
        self["#typed-move"].press("Enter")

    def keys(self, text):
        """Real key presses, wherever the focus is, and then Enter."""
        self.page.keyboard.type(f"{text}\n")

    def championship(self, white="nth", minutes=5, **white_settings):
        self["#championship"].check()
        self.new_game(11, white=white, minutes=minutes, **white_settings)

    def expect_clock(self, colour):
        """Only that side's clock runs, or none."""
        running = self[".clock.running"]
        expect(running).to_have_id(f"clock-{colour}") if colour else expect(running).to_have_count(
            0
        )

    def expect_call(self, move, *, is_new):
        expect(self["#call-move"]).to_have_text(move)
        expect(self["#call"]).to_have_class("card" if is_new else "card answered")

    def drop(self, name, text):
        script = """([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }"""
        files = self.page.evaluate_handle(script, [name, text])
        self["#board"].dispatch_event("drop", {"dataTransfer": files})

    def variation(self, name):
        self["#moves .variation"].filter(has_text=name).click()

    def moves(self):
        return self["#moves .move"].all_text_contents()

    def expect_moves(self, moves):
        expect(self["#moves .move"]).to_have_text(moves.split())

    def expect_stones(self, black, white):
        for colour, cells in (("black", black.split()), ("white", white.split())):
            expect(self[f"[data-colour={colour}]"]).to_have_count(len(cells))
            for cell in cells:
                expect(self[f"[data-stone={cell}]"]).to_have_attribute("data-colour", colour)

    def expect_text(self, element, text):
        expect(self[f"#{element}"]).to_be_visible()
        expect(self[f"#{element}"]).to_contain_text(text)
