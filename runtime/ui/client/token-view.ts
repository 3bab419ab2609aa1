import { element, h } from "./dom.js";
import { hasToken, rememberToken } from "./requests.js";
import { refresh, type View } from "./route.js";
import { notice } from "./widgets.js";

let typed = "";

export function tokenView(): View {
  const field = element("input", {
    attributes: { type: "password", "aria-label": "Token", autocomplete: "current-password", value: typed },
    oninput({ target }) {
      typed = (target as HTMLInputElement).value;
    },
  });
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    rememberToken(typed);
    typed = "";
    (document.activeElement as HTMLElement).blur();
    refresh();
  };
  const content = element(
    "form.card.token",
    { onsubmit },
    h("h1", "This dashboard needs its token"),
    h("p.muted", "It is the value of ", h("code", "--token"), " or ", h("code", "MILLRACE_UI_TOKEN"), "."),
    h("div.toolbar", field, h("button.button", "Open")),
    hasToken() && notice("bad", "That is not the token."),
  );
  return { title: "Token", content };
}
