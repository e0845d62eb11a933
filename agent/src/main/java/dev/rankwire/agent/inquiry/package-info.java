/**
 * How {@code rankwire why} reaches the ranks: through a pipe of their agent's that it opens in
 * /proc. So only the job's own user can ask, and no port or file is needed.
 */
package dev.rankwire.agent.inquiry;
