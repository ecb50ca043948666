// esbuild imports these files as text.

declare module "*.jl" {
  const text: string;
  export default text;
}

declare module "*.hcl" {
  const text: string;
  export default text;
}
