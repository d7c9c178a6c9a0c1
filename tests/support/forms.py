"""Sending a page's form from a browser."""

# The page's own timer ends with the page.
CLICK_TWICE = "(button) => { button.click(); setTimeout(() => button.click(), 30); }"


def send_twice(button):
    """A double click with a person's pause, whose second half never lands on the next page."""
    button.click(trial=True)
    button.evaluate(CLICK_TWICE)


def go_by(control):
    """Clicks, and waits for the next page's styles and scripts, which a click alone does not."""
    control.click()
    control.page.wait_for_load_state()
