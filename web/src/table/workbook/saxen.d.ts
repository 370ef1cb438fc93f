// The part of saxen that is used. The package has no types.
declare module "saxen" {
  type Decode = (text: string) => string;

  export class Parser {
    on(
      event: "openTag",
      listener: (name: string, getAttributes: () => Record<string, string>, decode: Decode) => void,
    ): void;
    on(event: "closeTag" | "cdata", listener: (text: string) => void): void;
    on(event: "text", listener: (text: string, decode: Decode) => void): void;
    on(event: "error", listener: (error: Error) => void): void;
    write(chunk: string): void;
    end(): void;
  }
}
