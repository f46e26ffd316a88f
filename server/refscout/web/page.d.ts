// Types for the page's scripts. `npm run types` generates the API's from docs/openapi.json.

type Schemas = import("../../../node_modules/.cache/api").components["schemas"];
type Api<Name extends keyof Schemas> = Schemas[Name];

interface View {
  element: HTMLElement;
  /** Called on each visit, with the address's parameters. */
  show?(parameters: URLSearchParams): unknown;
  libraryChanged?(): unknown;
}
