# A test with no expectations, which `--update` wrote.
apiVersion: patchbay.k8s/v1
kind: Test
name: a tenant's steps and other values
config: ../tenancy/config
values: { region: us-1 }
customResources: [../tenancy/custom-resources.yaml]
namespace: shop
user: { name: bot, groups: [ci] }
input: pod.yaml
