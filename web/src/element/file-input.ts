// Files that arrive by drop or paste.

export interface FileListener {
  onFile(file: File): void;
  /** Called when a file is dragged over the target, and when it leaves. */
  onDragChange(isOver: boolean): void;
  signal: AbortSignal;
}

function isTextField(event: Event): boolean {
  const [target] = event.composedPath() as Partial<HTMLElement>[];
  return target.isContentEditable || target.matches?.("input, textarea") || false;
}

/** The file in a drop or paste, or else its text if that has several lines, as copied cells do. */
function extractFile(event: Event, transfer: DataTransfer | null): File | undefined {
  const text = transfer?.getData("text/plain") ?? "";
  // A spreadsheet puts an image of the cells on the clipboard beside their text.
  const file = [...(transfer?.files ?? [])].find(({ type }) => !text || !type.startsWith("image/"));
  if (file || !text.trim().includes("\n") || isTextField(event)) return file;
  return new File([text], "pasted.tsv");
}

export function listenForFiles(
  target: HTMLElement | Document,
  { onFile, onDragChange, signal }: FileListener,
): void {
  const handleTransfer = (event: Event, transfer: DataTransfer | null): void => {
    onDragChange(false);
    const file = extractFile(event, transfer);
    if (!file || event.defaultPrevented) return;
    event.preventDefault();
    onFile(file);
  };
  const listeners = {
    drop: (event: DragEvent) => handleTransfer(event, event.dataTransfer),
    paste: (event: ClipboardEvent) => handleTransfer(event, event.clipboardData),
    dragleave: () => onDragChange(false),
    dragover: (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      onDragChange(true);
    },
  };
  for (const [type, listener] of Object.entries(listeners))
    target.addEventListener(type, listener as EventListener, { signal });
}
