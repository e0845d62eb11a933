/** Making communicators: the exchanges by which their members learn each other's contexts. */
package dev.rankwire.runtime.membership;
