/** Runs kernels from a small stack, between null dereferences that the JVM takes as signals. */
public class Guest {
  static native int triple();

  static Object nothing;

  public static void main(String[] arguments) throws InterruptedException {
    System.load(arguments[0]);
    Runnable work = () -> {
      for (int round = 0; round < 3; ++round) {
        System.out.println(triple());
        try {
          nothing.hashCode();
        } catch (NullPointerException expected) {
          System.gc();
        }
      }
    };
    Thread thread = new Thread(null, work, "small", 256 << 10);
    thread.start();
    thread.join();
  }
}
