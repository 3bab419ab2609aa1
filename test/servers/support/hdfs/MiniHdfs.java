import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A name node and a data node on loopback, with WebHDFS in the clear and over TLS, until standard input closes. */
public class MiniHdfs {
  public static void main(String[] args) throws Exception {
    Configuration conf = new Configuration();
    conf.set("dfs.blocksize", args[0]);
    conf.set("dfs.ls.limit", "100");
    // By default, closing a file pauses for 400 ms whenever it beats the data node's report.
    conf.set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5");
    conf.set("dfs.client.block.write.locateFollowingBlock.retries", "13");
    conf.set("dfs.http.policy", "HTTP_AND_HTTPS");
    conf.set("dfs.namenode.https-address", "127.0.0.1:0");
    conf.set("dfs.datanode.https.address", "127.0.0.1:0");
    conf.set("dfs.webhdfs.rest-csrf.enabled", "true");
    conf.set("dfs.webhdfs.rest-csrf.browser-useragents-regex", ".*");
    conf.set("hadoop.security.group.mapping", "org.apache.hadoop.security.NullGroupsMapping");
    MiniDFSCluster cluster = new MiniDFSCluster.Builder(conf, new File("data").getAbsoluteFile()).build();
    cluster.waitActive();
    cluster.getFileSystem().setPermission(new Path("/"), new FsPermission((short) 0777));
    int port = cluster.getNameNode().getHttpAddress().getPort();
    System.out.println("ports " + port + " " + cluster.getNameNode().getHttpsAddress().getPort());
    System.in.read();
    Runtime.getRuntime().halt(0);
  }
}
