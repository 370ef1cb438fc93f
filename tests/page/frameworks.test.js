// The element as a controlled component of React and of Vue.
import { buildSync } from "esbuild";
import { afterAll, expect, test } from "vitest";
import { root } from "../support/data.js";
import {
  createSalesRows,
  expectText,
  getExplorer,
  SALES_ANSWER,
  selectOption,
  useSite,
} from "./browser.js";
import { serveSite } from "./server.js";

const site = useSite();
const [columnNames, ...records] = createSalesRows();
const rows = records.map((record) =>
  Object.fromEntries(columnNames.map((name, j) => [name, record[j]])),
);

/** Each application binds `lambda` and `session` to its state, and passes new arrays on each render. */
const APPLICATIONS = {
  React: `
    import { useState } from "react";
    import { createRoot } from "react-dom/client";
    function App() {
      const [lambda, setLambda] = useState(1.5);
      const [session, setSession] = useState();
      const [exclude, setExclude] = useState([]);
      return <>
        <output>{lambda} {session?.settings.roles.y}</output>
        <button onClick={() => { setExclude(["price"]); }}>Exclude</button>
        <riata-explorer data={structuredClone(rows)} exclude={[...exclude]} lambda={lambda} session={session}
          onriata-cursor={({ detail }) => setLambda(detail.lambda)}
          onriata-session={({ detail }) => setSession(detail)}
          onriata-result={() => resultCount++} />
      </>;
    }
    createRoot(document.querySelector("main")).render(<App />);`,
  Vue: `
    import { createApp } from "vue/dist/vue.esm-browser.js";
    const app = createApp({
      data: () => ({ rows, lambda: 1.5, session: undefined, exclude: [] }),
      methods: { countResult: () => resultCount++ },
      template: \`
        <output>{{ lambda }} {{ session?.settings.roles.y }}</output>
        <button @click="exclude.push('price')">Exclude</button>
        <riata-explorer :data="[...rows]" :exclude="[...exclude]" :lambda="lambda" :session="session"
          @riata-cursor="lambda = $event.detail.lambda" @riata-session="session = $event.detail"
          @riata-result="countResult" />\`,
    });
    app.config.compilerOptions.isCustomElement = (tag) => tag === "riata-explorer";
    app.mount("main");`,
};

function bundleApplication(source) {
  const contents = `window.resultCount = 0; const rows = ${JSON.stringify(rows)}; ${source}`;
  const stdin = { contents, loader: "jsx", resolveDir: root };
  return buildSync({ stdin, bundle: true, format: "esm", jsx: "automatic", write: false })
    .outputFiles[0].text;
}

const host = await serveSite({
  "app.js": ({ search }) => bundleApplication(APPLICATIONS[search.slice(1)]),
  "index.html": ({ search }) => `<!doctype html><main></main>
    <script type="module" src="${site.url}riata/element.js"></script>
    <script type="module" src="${host.url}app.js${search}"></script>`,
});
afterAll(() => host.close());

test.each(Object.keys(APPLICATIONS))(
  "%s controls it, and only a real change fits again",
  async (name) => {
    const page = await site.open(`${host.url}?${name}`);
    await expectText(page, ".finding", SALES_ANSWER);
    await expectText(page, ".coefficients h3", /λ = 1\.50 /);
    await page.locator(".metric").waitFor();
    const { x, y } = await page.getByRole("slider").boundingBox();
    await page.mouse.move(x + 100, y + 150);
    await page.mouse.down();
    await page.mouse.move(x + 450, y + 150, { steps: 6 });
    await page.mouse.up();
    const lambda = await getExplorer(page).evaluate((explorer) => explorer.lambda);
    expect(lambda).toBeLessThan(0.5);
    await expectText(page, "output", String(lambda));
    expect(await page.evaluate("resultCount")).toBe(1);

    await page.getByRole("button", { name: "Exclude" }).click();
    await expectText(page, ".finding", /^sales rises with ads\.$/);
    await selectOption(page, "Response", "ads");
    await expectText(page, "output", / ads$/);
    await expectText(page, ".finding", /^ads rises with sales/);
    await page.locator(".metric").waitFor();
    expect(await page.evaluate("resultCount")).toBe(3);
  },
);
