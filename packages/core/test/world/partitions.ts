/** Has the nodes keep the record of partitions that they are given until they stop, as /run would. Gives the records. */
export function keepPartitionRecords({ containers }) {
  const records = new Map();
  const { exec, stop } = containers;
  const nameOf = async (id) => (await containers.inspect([id], {}))[0]?.name;
  containers.exec = async (id, command, options) => {
    const [result, name] = [await exec(id, command, options), await nameOf(id)];
    const [, , , script, record] = command.argv;
    if (script === "set-rules.sh" && record) records.set(name, record);
    if (script === "set-rules.sh" && !record) records.delete(name);
    return script === "survey.sh" && records.has(name)
      ? { ...result, stdout: `record ${records.get(name)}\n` }
      : result;
  };
  containers.stop = async (id, options) => {
    records.delete(await nameOf(id));
    return stop(id, options);
  };
  return records;
}
