// How another phone joins.
import { api } from "./api.js";
import { h, sheet } from "./dom.js";
import { t } from "./words.js";

export async function invitation() {
  const { qr, code, address } = await api("GET", "invitation");
  return [
    h("img.qr", { src: qr, alt: t("invite.qr") }),
    h("p", {}, t("invite.type", { address })),
    h("p.code", {}, code),
  ];
}

export const invite = () =>
  sheet(t("invite"), async () => [await invitation(), h("p.soft", {}, t("invite.nobody"), " ", t("invite.causes"))]);
