const { SwaggerUIBundle } = /** @type {any} */ (window);
const root = document.getElementById("api-docs");

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange(null);

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  // It would send the schema's address to another host.
  validatorUrl: null,
  // So that "Try it out" works as the user who is logged in.
  requestInterceptor: (request) => {
    request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});

// Swagger's own markup is not all fit for a keyboard or a screen reader.
new MutationObserver(() => {
  for (const code of root.querySelectorAll("pre:not([tabindex])")) code.setAttribute("tabindex", "0");
  for (const link of root.querySelectorAll("button a[href]")) link.removeAttribute("href");
  for (const field of root.querySelectorAll("select:not([aria-label]), textarea:not([aria-label])")) {
    field.ariaLabel = field.closest("[data-param-name]")?.getAttribute("data-param-name") ?? "Value";
  }
}).observe(root, { childList: true, subtree: true });
