// The little of Node that this bot uses. Delete this file after `npm install -D @types/node`.
declare module "node:process" {
  export const stdin: unknown;
}
declare module "node:readline" {
  export function createInterface(options: { input: unknown }): AsyncIterable<string>;
}
declare module "node:crypto" {
  export function createHash(algorithm: string): {
    update(text: string): { digest(): { readUInt32BE(): number } };
  };
}
