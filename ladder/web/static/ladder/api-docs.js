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
