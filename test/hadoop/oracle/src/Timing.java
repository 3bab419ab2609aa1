package oracle;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/**
 * Writes the lines of a file `rounds` times through a RecordWriter, and reads them back through a RecordReader.
 * `format` is text, keyValue or sequenceFile. Records start and end as strings, as they do in a job.
 */
final class Timing {
  private interface Step {
    void run() throws Exception;
  }

  static Map<String, Object> run(JobConf conf, File lines, File file) throws Exception {
    String format = conf.get("format");
    List<String[]> records = Files.readAllLines(lines.toPath()).stream()
        .map(line -> format.equals("text") ? new String[] {null, line} : line.split("\t", 2)).toList();
    conf.setOutputKeyClass(Text.class);
    conf.setOutputValueClass(Text.class);
    TaskAttemptContext task = Env.task(conf);
    long[] characters = {0};
    var written = timed(() -> write(format, records, conf.getInt("rounds", 1), task, file));
    var read = timed(() -> characters[0] = read(format, task, file));
    return Json.obj("write", written, "read", read, "characters", characters[0], "storedBytes", file.length());
  }

  private static void write(String format, List<String[]> records, int rounds, TaskAttemptContext task, File file)
      throws Exception {
    OutputFormat<Object, Object> output = format.equals("sequenceFile") ? new SequenceFileOutputFormat<>() {
      @Override public Path getDefaultWorkFile(TaskAttemptContext context, String extension) {
        return Env.path(file);
      }
    } : new TextOutputFormat<>() {
      @Override public Path getDefaultWorkFile(TaskAttemptContext context, String extension) {
        return Env.path(file);
      }
    };
    var writer = output.getRecordWriter(task);
    Text key = new Text(), value = new Text();
    for (int round = 0; round < rounds; round++) {
      for (String[] record : records) {
        if (record[0] != null) key.set(record[0]);
        value.set(record[1]);
        writer.write(record[0] == null ? NullWritable.get() : key, value);
      }
    }
    writer.close(task);
  }

  private static long read(String format, TaskAttemptContext task, File file) throws Exception {
    InputFormat<?, ?> input = switch (format) {
      case "text" -> new TextInputFormat();
      case "keyValue" -> new KeyValueTextInputFormat();
      default -> new SequenceFileInputFormat<>();
    };
    var split = new FileSplit(Env.path(file), 0, file.length(), null);
    long characters = 0;
    try (var reader = input.createRecordReader(split, task)) {
      reader.initialize(split, task);
      while (reader.nextKeyValue()) {
        if (reader.getCurrentKey() instanceof Text key) characters += key.toString().length();
        characters += reader.getCurrentValue().toString().length();
      }
    }
    return characters;
  }

  private static Map<String, Object> timed(Step step) throws Exception {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long cpu = system.getProcessCpuTime(), wall = System.nanoTime();
    step.run();
    return Json.obj("ms", (System.nanoTime() - wall) / 1_000_000, "cpuMs", (system.getProcessCpuTime() - cpu) / 1_000_000);
  }
}
