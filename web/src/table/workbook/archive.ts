// The parts of an .xlsx package (ECMA-376, part 2), parsed as XML events.
import { unzipSync } from "fflate";
import { Parser } from "saxen";
import { RiataError } from "../../common/errors.ts";

export type Attributes = Record<string, string | undefined>;

/** Element names have no namespace prefix. Text and `decode(attribute)` have their entities decoded. */
export interface XmlHandlers {
  onOpen?(name: string, getAttributes: () => Attributes, decode: (text: string) => string): void;
  onText?(text: string): void;
  onClose?(name: string): void;
}

export interface Relationship {
  id: string;
  /** The last segment of its type, such as "worksheet". */
  kind: string;
  path: string;
}

const MAX_PART_BYTES = 2e9;
const CHUNK_BYTES = 2 ** 18;

const toLocalName = (name: string): string => name.slice(name.indexOf(":") + 1);

export class Archive {
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** `onProgress` receives the bytes parsed and the part's size. */
  parse(
    path: string,
    handlers: XmlHandlers,
    onProgress?: (done: number, total: number) => void,
  ): void {
    const bytes = this.#extract(path);
    const parser = new Parser();
    parser.on("openTag", (name, getAttributes, decode) =>
      handlers.onOpen?.(toLocalName(name), getAttributes, decode),
    );
    parser.on("closeTag", (name) => handlers.onClose?.(toLocalName(name)));
    parser.on("text", (text, decode) => handlers.onText?.(decode(text)));
    parser.on("cdata", (text) => handlers.onText?.(text));
    parser.on("error", (error) => {
      throw new Error(`${path} is not valid XML: ${error.message}`);
    });
    const decoder = new TextDecoder();
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      parser.write(decoder.decode(bytes.subarray(start, start + CHUNK_BYTES), { stream: true }));
      onProgress?.(start, bytes.length);
    }
    parser.end();
  }

  /** The relationships of the part at `path`, or of the package if that is "". */
  listRelationships(path: string): Relationship[] {
    const relationships: Relationship[] = [];
    this.parse(path.replace(/[^/]*$/, "_rels/$&.rels"), {
      onOpen: (name, getAttributes, decode) => {
        if (name !== "Relationship") return;
        const { Id: id = "", Type: type = "", Target: target = "" } = getAttributes();
        const { pathname } = new URL(decode(target), `file:///${path}`);
        const kind = type.slice(type.lastIndexOf("/") + 1);
        relationships.push({ id, kind, path: decodeURI(pathname).slice(1) });
      },
    });
    return relationships;
  }

  /** Part names are case-insensitive. The synchronous call starts no worker. */
  #extract(path: string): Uint8Array {
    const parts = unzipSync(this.#bytes, {
      filter: ({ name, originalSize }) => {
        if (name.replaceAll("\\", "/").toLowerCase() !== path.toLowerCase()) return false;
        if (originalSize <= MAX_PART_BYTES) return true;
        const message = `The workbook's part ${path} has ${Math.ceil(originalSize / 1e6)} MB uncompressed, past the limit of 2000 MB. Save the data as CSV.`;
        throw new RiataError("TOO_LARGE", message);
      },
    });
    const [bytes] = Object.values(parts);
    if (!bytes) throw new Error(`it has no part ${path}`);
    return bytes;
  }
}
