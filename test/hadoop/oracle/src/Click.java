package oracle;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;

/** A Writable of the kind that users write, for reading what `writable()` produces. */
public final class Click implements Writable {
  private int user;
  private final Text url = new Text();
  private String agent;
  private long time;
  private double[] scores;

  @Override public void readFields(DataInput in) throws IOException {
    user = in.readInt();
    url.readFields(in);
    agent = in.readUTF();
    time = WritableUtils.readVLong(in);
    scores = new double[in.readInt()];
    for (int i = 0; i < scores.length; i++) scores[i] = in.readDouble();
  }

  @Override public void write(DataOutput out) {
    throw new UnsupportedOperationException("the oracle only reads this class");
  }

  @Override public String toString() {
    return user + " " + url + " " + agent + " " + time + " " + Arrays.toString(scores);
  }
}
