export interface Progress {
  /** A stable name for the kind of work, such as `lookup` or `resolve`. */
  stage: string;
  /** One line for a person. It never holds credentials, source or release notes. */
  message: string;
  done?: number;
  total?: number;
}

/** What every long call accepts. An aborted call rejects with the signal's reason. */
export interface Task {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
