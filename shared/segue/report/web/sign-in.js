// For somebody who came without a link, or with an old one.
import { h } from "segue/dom";
import { inWords } from "segue/problems";

export function signIn(enter, error) {
  const field = h("input", {
    id: "token",
    type: "password",
    autocomplete: "current-password",
    required: "",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    enter(field.value.trim().split("#token=").pop());
  };
  return h(
    "div.overture.narrow",
    {},
    h("h1", {}, "See your taste move"),
    h("p.lede", {}, "Segue draws where your listening has been, and suggests where it could go."),
    h(
      "form.card",
      { onsubmit },
      error && h("p.fault", { role: "alert" }, inWords(error)),
      h("label", { for: "token" }, "Your token, or your link"),
      h("div.field", {}, field, h("button.primary", {}, "Open my page")),
      h(
        "p.small",
        {},
        "Whoever runs this Segue can make you one with ",
        h("code", {}, "segue user add NAME"),
        ".",
      ),
    ),
  );
}
