/**
 * The site's Content-Security-Policy, which docs/explorer.md explains.
 * @param {{ script?: string, style?: string, connect?: string }} sources
 */
export function createPolicyTag({ script = "'self'", style = "'self'", connect = "'self'" } = {}) {
  const policy = [
    "default-src 'none'",
    `script-src ${script} 'wasm-unsafe-eval'`,
    "worker-src blob:",
    `style-src ${style}`,
    "img-src 'self' data:",
    `connect-src ${connect}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />`;
}

/** @param {string} html @param {string} tag */
export const insertPolicyTag = (html, tag) => html.replace("<title>", `${tag}\n    <title>`);
