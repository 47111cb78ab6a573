declare module "html-encoding-sniffer" {
  export default function sniffHtml(
    bytes: Uint8Array,
    options?: { transportLayerEncodingLabel?: string },
  ): string;
}
