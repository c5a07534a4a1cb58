// A program that runs elsewhere is a file of its own. Importing it gives its text.
declare module "*.sh" {
  const text: string;
  export default text;
}

declare module "*.go" {
  const text: string;
  export default text;
}
