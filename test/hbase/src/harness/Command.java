package harness;

/**
 * One thing that a test can ask for. To add "do_this", write a class DoThisCommand in this package;
 * nothing needs registering. Two tests may run commands at once, each on its own thread.
 */
interface Command {
  /** Returns null, or what JSON can hold; bytes travel as {@link Request#text}. */
  Object run(Cluster cluster, Request request) throws Exception;
}
