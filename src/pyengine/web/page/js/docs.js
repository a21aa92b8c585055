// Draws the server's OpenAPI description, with a way to try each route.

import { byId, html } from "./base/dom.js";

const spec = await (await fetch("openapi.json")).json();

const nameOf = ({ $ref }) => $ref.split("/").at(-1);

/** A schema's type, as text and links. */
function typeOf(schema) {
  const joined = (parts) => parts.flatMap((part, at) => (at ? [" or ", ...part] : part));
  if (schema.$ref) return [html("a", { href: `#${nameOf(schema)}` }, nameOf(schema))];
  if (schema.anyOf) return joined(schema.anyOf.map(typeOf));
  if (schema.enum) return joined(schema.enum.map((value) => [JSON.stringify(value)]));
  if (schema.items) return ["list of ", ...typeOf(schema.items)];
  if (schema.additionalProperties) return ["map to ", ...typeOf(schema.additionalProperties)];
  const range = schema.maximum === undefined ? "" : ` from ${schema.minimum} to ${schema.maximum}`;
  return [(schema.format === "binary" ? "a file" : (schema.type ?? "text")) + range];
}

function fieldTable(fields) {
  const row = ([name, schema]) => {
    const plain = schema.default !== undefined && typeof schema.default !== "object";
    const words = [schema.description, plain && `Default: ${JSON.stringify(schema.default)}.`];
    const cells = [typeOf(schema), [words.filter(Boolean).join(" ")]];
    const heading = html("th", { scope: "row" }, name);
    return html("tr", {}, heading, ...cells.map((cell) => html("td", {}, ...cell)));
  };
  return html("table", {}, ...fields.map(row));
}

function contentLine(title, { content } = {}) {
  const [type, { schema = {} } = {}] = Object.entries(content ?? {}).at(-1) ?? [];
  return type ? html("p", {}, `${title}: `, ...typeOf(schema), ` (${type})`) : "";
}

function trial(path, method, requestBody) {
  const [type, { schema } = {}] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const [example] =
    (schema?.$ref ? spec.components.schemas[nameOf(schema)] : schema)?.examples ?? [];
  const text = type === "application/json" ? JSON.stringify(example ?? {}) : (example ?? "");
  const body = html("textarea", { "aria-label": `Request to ${path}`, spellcheck: false }, text);
  const button = html("button", { type: "button", class: "small" }, "Send");
  const answer = html("pre", { role: "status" });
  button.addEventListener("click", async () => {
    const sent = type && { headers: { "Content-Type": type }, body: body.value };
    answer.textContent = "Waiting…";
    answer.textContent = await fetch(path.slice(1), { method, ...sent })
      .then(async (response) => `${response.status}\n${await response.text()}`)
      .catch(() => "The server does not answer.");
  });
  return [type ? body : "", button, answer];
}

function route(path, method, { description, parameters = [], requestBody, responses }) {
  return html(
    "section",
    {},
    html("h2", {}, `${method} ${path}`),
    html("p", {}, description),
    fieldTable(parameters.map(({ name, schema }) => [`?${name}`, schema])),
    contentLine("Takes", requestBody),
    contentLine("Gives", responses[200]),
    ...trial(path, method, requestBody),
  );
}

function object([name, { description = "", properties = {} }]) {
  const parts = [html("h3", {}, name), html("p", {}, description)];
  return html("section", { id: name }, ...parts, fieldTable(Object.entries(properties)));
}

byId("about").textContent = `Version ${spec.info.version}. ${spec.info.description}`;
for (const [path, methods] of Object.entries(spec.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    byId("routes").append(route(path, method.toUpperCase(), operation));
  }
}
byId("objects").append(...Object.entries(spec.components.schemas).map(object));
