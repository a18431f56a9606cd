# Commands for the operations that go-c8y-cli has no request of its own for, named in its style.
version: 1

commands:
  platform get:
    description: Read the links to all of the platform's APIs.
    request: GET /platform
  alarms getLinks:
    description: Read the URL templates of the alarm API.
    request: GET /alarm
  operations getLinks:
    description: Read the URL templates of the device control API.
    request: GET /devicecontrol
  applications getLinks:
    description: Read the URL templates of the application API.
    request: GET /application
  auditrecords getLinks:
    description: Read the URL templates of the audit API.
    request: GET /audit
  events getLinks:
    description: Read the URL templates of the event API.
    request: GET /event
  inventory getLinks:
    description: Read the URL templates of the inventory API.
    request: GET /inventory
  identity getLinks:
    description: Read the URL templates of the identity API.
    request: GET /identity
  users getLinks:
    description: Read the URL templates of the user API.
    request: GET /user
  measurements getLinks:
    description: Read the URL templates of the measurement API.
    request: GET /measurement
  notification2 getLinks:
    description: Read the URL templates of the notification API.
    request: GET /notification2
  tenants getLinks:
    description: Read the URL templates of the tenant API.
    request: GET /tenant
  alarms upsert:
    description: Raise an alarm, or change the device's open alarm of that type.
    request: POST /alarm/alarms/upsert
    effect: update
    requires: [source.id, type]
    flags:
      device: {to: body.source.id, kind: device, each: true}
      type:
      time: {kind: time}
      text:
      severity: {oneOf: [CRITICAL, MAJOR, MINOR, WARNING]}
      status: {oneOf: [ACTIVE, ACKNOWLEDGED, CLEARED]}
      incrementCount:
      data: {to: body, type: json}
  measurements createBulk:
    description: Record many measurements in one request. They go in data, under measurements.
    request: POST /measurement/measurements
    mediaType: application/vnd.com.nsn.cumulocity.measurementcollection+json
    narrow: true
    requires: [measurements]
    flags:
      data: {to: body, type: json, required: true}
  deviceregistration registerBulk:
    description: Register the devices of a CSV file.
    request: POST /devicecontrol/bulkNewDeviceRequests
    flags:
      file: {kind: file, required: true}
  deviceregistration getAccessToken:
    description: Fetch a device's access token by its certificate.
    request: POST /devicecontrol/deviceAccessToken
    flags:
      certChain: {to: header.X-Ssl-Cert-Chain, description: The certificate chain on one line.}
  applications downloadBinary:
    description: Download one uploaded build of an application.
    request: GET /application/applications/{id}/binaries/{binaryId}
    flags:
      application: {to: path.id, kind: application, required: true}
      binaryId: {kind: id, aliases: [id], required: true}
  applications listByName:
    description: List the applications that have this exact name.
    request: GET /application/applicationsByName/{name}
    items: applications
    flags:
      name: {required: true, each: true}
  applications listByTenant:
    description: List the applications that a tenant owns or subscribes to.
    request: GET /application/applicationsByTenant/{tenantId}
    items: applications
    flags:
      tenant: {to: path.tenantId, kind: tenant}
  applications listByOwner:
    description: List the applications that a tenant owns.
    request: GET /application/applicationsByOwner/{tenantId}
    items: applications
    flags:
      tenant: {to: path.tenantId, kind: tenant}
  applications listByUser:
    description: List the applications that a user can open.
    request: GET /application/applicationsByUser/{username}
    items: applications
    flags:
      user: {to: path.username, kind: id, required: true, each: true}
  currentapplication getSettings:
    description: Read the current microservice's settings, which may hold credentials.
    request: GET /application/currentApplication/settings
  inventory createBulk:
    description: Create many managed objects in one request. They go in data, under managedObjects.
    request: POST /inventory/managedObjects
    mediaType: application/vnd.com.nsn.cumulocity.managedobjectcollection+json
    narrow: true
    requires: [managedObjects]
    flags:
      data: {to: body, type: json, required: true}
  inventory updateBulk:
    description: Change many managed objects in one request. They go in data, under managedObjects, each with its id.
    request: PUT /inventory/managedObjects
    requires: [managedObjects]
    flags:
      data: {to: body, type: json, required: true}
  inventory children unassignBulk:
    description: Detach many children from a managed object. They go in data, under references.
    requests:
      addition: DELETE /inventory/managedObjects/{id}/childAdditions
      asset: DELETE /inventory/managedObjects/{id}/childAssets
      device: DELETE /inventory/managedObjects/{id}/childDevices
    requires: [references]
    flags:
      id: {kind: object, required: true, each: true}
      childType: {to: choice, required: true}
      data: {to: body, type: json, required: true}
  firmware versions create:
    description: Add a version to a firmware package, by URL or from a local file.
    request: POST /inventory/managedObjects/{id}/childAdditions
    mediaType: application/vnd.com.nsn.cumulocity.managedobject+json
    narrow: true
    body: {type: c8y_FirmwareBinary, c8y_Global: {}}
    requires: [c8y_Firmware.version]
    flags:
      firmware: {to: path.id, kind: firmware, required: true, each: true}
      version: {to: body.c8y_Firmware.version}
      url: {to: body.c8y_Firmware.url}
      file: {to: body.c8y_Firmware.url, kind: upload}
      data: {to: body, type: json}
  firmware patches create:
    description: Add a patch to a firmware package, by URL or from a local file.
    request: POST /inventory/managedObjects/{id}/childAdditions
    mediaType: application/vnd.com.nsn.cumulocity.managedobject+json
    narrow: true
    body: {type: c8y_FirmwareBinary, c8y_Global: {}}
    requires: [c8y_Firmware.version]
    flags:
      firmware: {to: path.id, kind: firmware, required: true, each: true}
      version: {to: body.c8y_Firmware.version}
      dependencyVersion: {to: body.c8y_Patch.dependency, required: true}
      url: {to: body.c8y_Firmware.url}
      file: {to: body.c8y_Firmware.url, kind: upload}
      data: {to: body, type: json}
  software versions create:
    description: Add a version to a software package, by URL or from a local file.
    request: POST /inventory/managedObjects/{id}/childAdditions
    mediaType: application/vnd.com.nsn.cumulocity.managedobject+json
    narrow: true
    body: {type: c8y_SoftwareBinary, c8y_Global: {}}
    requires: [c8y_Software.version]
    flags:
      software: {to: path.id, kind: software, required: true, each: true}
      version: {to: body.c8y_Software.version}
      url: {to: body.c8y_Software.url}
      file: {to: body.c8y_Software.url, kind: upload}
      data: {to: body, type: json}
  identity find:
    description: Look up many external ids in one request. They go in data, under externalIds.
    request: POST /identity/search
    effect: read
    requires: [externalIds]
    flags:
      data: {to: body, type: json, required: true}
  currentuser updatePassword:
    description: Change the password of the session's user.
    request: PUT /user/currentUser/password
    flags:
      currentPassword: {to: body.currentUserPassword, required: true, secret: true, description: The present password.}
      newPassword: {required: true, secret: true}
  currentuser totp create:
    description: Make a new secret for an authenticator, and return it.
    request: POST /user/currentUser/totpSecret
  currentuser totp get:
    description: Read whether two-factor authentication is on.
    request: GET /user/currentUser/totpSecret/activity
  currentuser totp update:
    description: Switch two-factor authentication on or off.
    request: POST /user/currentUser/totpSecret/activity
    effect: update
    flags:
      active: {to: body.isActive, required: true}
  currentuser totp verify:
    description: Confirm an authenticator's code.
    request: POST /user/currentUser/totpSecret/verify
    flags:
      code: {required: true, secret: true}
  users getDevicePermissions:
    description: Read which users and groups have permissions on a device.
    request: GET /user/devicePermissions/{id}
    flags:
      device: {to: path.id, kind: device, required: true, each: true}
  users updateDevicePermissions:
    description: Replace the permissions of users and groups on a device.
    request: PUT /user/devicePermissions/{id}
    flags:
      device: {to: path.id, kind: device, required: true, each: true}
      data: {to: body, type: json, required: true}
  users createInventoryRole:
    description: Create an inventory role. Its permissions go in data.
    request: POST /user/inventoryroles
    requires: [name, description, permissions]
    flags:
      name:
      description:
      data: {to: body, type: json}
  users updateInventoryRole:
    description: Change an inventory role.
    request: PUT /user/inventoryroles/{id}
    flags:
      id: {kind: inventoryrole, required: true, each: true}
      name:
      description:
      data: {to: body, type: json}
  users deleteInventoryRole:
    description: Delete an inventory role.
    request: DELETE /user/inventoryroles/{id}
    flags:
      id: {kind: inventoryrole, required: true, each: true}
  userroles get:
    description: Read one permission.
    request: GET /user/roles/{name}
    flags:
      name: {required: true, each: true}
  users getTFA:
    description: Read a user's two-factor settings.
    request: GET /user/{tenantId}/users/{userId}/tfa
    flags:
      id: {to: path.userId, kind: id, required: true, each: true}
      tenant: {to: path.tenantId, kind: tenant}
  users inventoryroles create:
    description: Give a user inventory roles on a group. The roles go in data.
    request: POST /user/{tenantId}/users/{userId}/roles/inventory
    requires: [managedObject, roles]
    flags:
      user: {to: path.userId, kind: id, required: true}
      tenant: {to: path.tenantId, kind: tenant}
      group: {to: body.managedObject, kind: devicegroup}
      data: {to: body, type: json}
  users inventoryroles list:
    description: List a user's inventory roles, by group.
    request: GET /user/{tenantId}/users/{userId}/roles/inventory
    items: inventoryAssignments
    flags:
      user: {to: path.userId, kind: id, required: true}
      tenant: {to: path.tenantId, kind: tenant}
  users inventoryroles get:
    description: Read a user's inventory roles on one group.
    request: GET /user/{tenantId}/users/{userId}/roles/inventory/{id}
    flags:
      id: {kind: id, required: true, each: true}
      user: {to: path.userId, kind: id, required: true}
      tenant: {to: path.tenantId, kind: tenant}
  users inventoryroles update:
    description: Replace a user's inventory roles on one group.
    request: PUT /user/{tenantId}/users/{userId}/roles/inventory/{id}
    flags:
      id: {kind: id, required: true, each: true}
      user: {to: path.userId, kind: id, required: true}
      tenant: {to: path.tenantId, kind: tenant}
      data: {to: body, type: json, required: true}
  users inventoryroles delete:
    description: Take away a user's inventory roles on one group.
    request: DELETE /user/{tenantId}/users/{userId}/roles/inventory/{id}
    flags:
      id: {kind: id, required: true, each: true}
      user: {to: path.userId, kind: id, required: true}
      tenant: {to: path.tenantId, kind: tenant}
  users logoutAll:
    description: Log out every user of a tenant.
    request: POST /user/logout/{tenantId}/allUsers
    effect: update
    flags:
      tenant: {to: path.tenantId, kind: tenant}
  tenants restrictedroles list:
    description: List the restricted roles.
    request: GET /tenant/tenants/{tenantId}/applications/restricted-roles
    flags:
      tenant: {to: path.tenantId, kind: tenant}
  tenants restrictedroles update:
    description: Replace the restricted roles.
    request: PUT /tenant/tenants/{tenantId}/applications/restricted-roles
    flags:
      tenant: {to: path.tenantId, kind: tenant}
      roles: {to: body, required: true, description: All the roles that are to be restricted.}
  tenants restrictedroles create:
    description: Restrict a role.
    request: POST /tenant/tenants/{tenantId}/applications/restricted-roles/{roleId}
    flags:
      role: {to: path.roleId, kind: id, required: true, each: true}
      tenant: {to: path.tenantId, kind: tenant}
  tenants restrictedroles delete:
    description: Lift the restriction of a role.
    request: DELETE /tenant/tenants/{tenantId}/applications/restricted-roles/{roleId}
    flags:
      role: {to: path.roleId, kind: id, required: true, each: true}
      tenant: {to: path.tenantId, kind: tenant}
  devicemanagement certificates createBulk:
    description: Trust many certificates in one request. They go in data, under certificates.
    request: POST /tenant/tenants/{tenantId}/trusted-certificates/bulk
    flags:
      tenant: {to: path.tenantId, kind: tenant}
      addToTrustStore:
      data: {to: body, type: json, required: true}
  devicemanagement certificates prove:
    description: Prove that you hold a trusted certificate's key.
    request: POST /tenant/tenants/{tenantId}/trusted-certificates-pop/{fingerprint}/pop
    effect: update
    flags:
      id: {to: path.fingerprint, kind: certificate, required: true, each: true}
      tenant: {to: path.tenantId, kind: tenant}
      signature: {to: body.proofOfPossessionSignedVerificationCode, required: true, description: The signed verification code.}
  devicemanagement certificates confirm:
    description: Confirm a trusted certificate without a proof.
    request: POST /tenant/tenants/{tenantId}/trusted-certificates-pop/{fingerprint}/confirmed
    effect: update
    flags:
      id: {to: path.fingerprint, kind: certificate, required: true, each: true}
      tenant: {to: path.tenantId, kind: tenant}
  devicemanagement certificates createCode:
    description: Make a new code to sign for a proof of possession.
    request: POST /tenant/tenants/{tenantId}/trusted-certificates-pop/{fingerprint}/verification-code
    flags:
      id: {to: path.fingerprint, kind: certificate, required: true, each: true}
      tenant: {to: path.tenantId, kind: tenant}
  devicemanagement certificates verifyChain:
    description: Check a certificate chain against the trusted certificates.
    request: POST /tenant/trusted-certificates/verify-cert-chain
    effect: read
    flags:
      file: {kind: file, required: true}
      tenant: {to: body.tenantId, kind: tenant}
      certChain: {to: header.X-Cumulocity-Client-Cert-Chain, description: The certificate chain on one line.}
  devicemanagement certificates listRevoked:
    description: Download the list of revoked certificates.
    request: GET /tenant/trusted-certificates/settings/crl
  devicemanagement certificates revoke:
    description: Add certificates to the revocation list. They go in data, under crls.
    request: PUT /tenant/trusted-certificates/settings/crl
    flags:
      data: {to: body, type: json, required: true}
  devicemanagement certificates enroll:
    description: Have the tenant's authority sign a device's request.
    request: POST /.well-known/est/simpleenroll
    flags:
      file: {to: body, kind: file, required: true}
  devicemanagement certificates reenroll:
    description: Have the tenant's authority sign a device's certificate anew.
    request: POST /.well-known/est/simplereenroll
    flags:
      file: {to: body, kind: file, required: true}
  devicemanagement certificate-authority renew:
    description: Renew the certificate of the tenant's authority.
    request: POST /certificate-authority/renew
    effect: update
  tenantstatistics files create:
    description: Make a usage report for a period.
    request: POST /tenant/statistics/files
    flags:
      dateFrom: {kind: time, required: true}
      dateTo: {kind: time, required: true}
  tenantstatistics files list:
    description: List usage reports.
    request: GET /tenant/statistics/files
    items: statisticsFiles
    flags:
      dateFrom: {kind: time}
      dateTo: {kind: time}
  tenantstatistics files get:
    description: Download a usage report.
    request: GET /tenant/statistics/files/{id}
    flags:
      id: {kind: id, required: true, each: true}
  tenantstatistics files getLatest:
    description: Download a month's latest usage report.
    request: GET /tenant/statistics/files/latest/{month}
    flags:
      month: {kind: date, required: true}
  loginoptions create:
    description: Create a login option from data.
    request: POST /tenant/loginOptions
    requires: [type, providerName]
    flags:
      data: {to: body, type: json, required: true}
  loginoptions list:
    description: List login options.
    request: GET /tenant/loginOptions
    items: loginOptions
    flags:
      management:
      tenantId:
  loginoptions get:
    description: Read one login option, by its type or id.
    request: GET /tenant/loginOptions/{typeOrId}
    flags:
      id: {to: path.typeOrId, kind: id, required: true, each: true}
  loginoptions update:
    description: Replace a login option with data.
    request: PUT /tenant/loginOptions/{typeOrId}
    requires: [id, type, providerName]
    flags:
      id: {to: path.typeOrId, kind: id, required: true, each: true}
      terminateUserSessions:
      data: {to: body, type: json, required: true}
  loginoptions delete:
    description: Delete a login option.
    request: DELETE /tenant/loginOptions/{typeOrId}
    flags:
      id: {to: path.typeOrId, kind: id, required: true, each: true}
  loginoptions restrict:
    description: Say whether only the management tenant may change a tenant's login option.
    request: PUT /tenant/loginOptions/{typeOrId}/restrict
    flags:
      id: {to: path.typeOrId, kind: id, required: true, each: true}
      targetTenant: {kind: id, required: true}
      onlyManagementTenantAccess: {required: true, description: Whether only the management tenant has access.}
  loginoptions accessmappings create:
    description: Create an access mapping from data.
    request: POST /tenant/loginOptions/{typeOrId}/accessMappings
    flags:
      loginOption: {to: path.typeOrId, kind: id, required: true}
      terminateUserSessions:
      data: {to: body, type: json, required: true}
  loginoptions accessmappings list:
    description: List the access mappings of a login option.
    request: GET /tenant/loginOptions/{typeOrId}/accessMappings
    items: accessMappings
    flags:
      loginOption: {to: path.typeOrId, kind: id, required: true}
  loginoptions accessmappings get:
    description: Read one access mapping.
    request: GET /tenant/loginOptions/{typeOrId}/accessMappings/{id}
    flags:
      id: {kind: id, required: true, each: true}
      loginOption: {to: path.typeOrId, kind: id, required: true}
  loginoptions accessmappings update:
    description: Replace an access mapping with data.
    request: PUT /tenant/loginOptions/{typeOrId}/accessMappings/{id}
    flags:
      id: {kind: id, required: true, each: true}
      loginOption: {to: path.typeOrId, kind: id, required: true}
      terminateUserSessions:
      data: {to: body, type: json, required: true}
  loginoptions accessmappings delete:
    description: Delete an access mapping.
    request: DELETE /tenant/loginOptions/{typeOrId}/accessMappings/{id}
    flags:
      id: {kind: id, required: true, each: true}
      loginOption: {to: path.typeOrId, kind: id, required: true}
      terminateUserSessions:
  loginoptions inventorymappings create:
    description: Create an inventory access mapping from data.
    request: POST /tenant/loginOptions/{typeOrId}/inventoryAccessMappings
    flags:
      loginOption: {to: path.typeOrId, kind: id, required: true}
      terminateUserSessions:
      data: {to: body, type: json, required: true}
  loginoptions inventorymappings list:
    description: List the inventory access mappings of a login option.
    request: GET /tenant/loginOptions/{typeOrId}/inventoryAccessMappings
    items: inventoryAccessMappings
    flags:
      loginOption: {to: path.typeOrId, kind: id, required: true}
  loginoptions inventorymappings get:
    description: Read one inventory access mapping.
    request: GET /tenant/loginOptions/{typeOrId}/inventoryAccessMappings/{id}
    flags:
      id: {kind: id, required: true, each: true}
      loginOption: {to: path.typeOrId, kind: id, required: true}
  loginoptions inventorymappings update:
    description: Replace an inventory access mapping with data.
    request: PUT /tenant/loginOptions/{typeOrId}/inventoryAccessMappings/{id}
    flags:
      id: {kind: id, required: true, each: true}
      loginOption: {to: path.typeOrId, kind: id, required: true}
      terminateUserSessions:
      data: {to: body, type: json, required: true}
  loginoptions inventorymappings delete:
    description: Delete an inventory access mapping.
    request: DELETE /tenant/loginOptions/{typeOrId}/inventoryAccessMappings/{id}
    flags:
      id: {kind: id, required: true, each: true}
      loginOption: {to: path.typeOrId, kind: id, required: true}
      terminateUserSessions:
